--- Tests the plugin against the `irlens` on PATH: nvim --clean -n --headless -l run.lua [NAME]
--- Each case gets a Neovim of its own, so that no timer or request of one reaches the next.
local script = vim.fn.fnamemodify(arg[0], ":p")
local root = vim.fn.fnamemodify(script, ":h:h")
package.path = root .. "/test/?.lua;" .. package.path
vim.opt.runtimepath:prepend(root)
vim.cmd("runtime! ftdetect/irlens.lua plugin/irlens.lua")

local editor = require("editor")
-- Every other file here adds its cases.
for _, file in ipairs(vim.fn.glob(root .. "/test/*.lua", true, true)) do
  if file ~= script then
    require(vim.fn.fnamemodify(file, ":t:r"))
  end
end

---@param index integer
---@return boolean passed
local function run_case(index)
  local passed, failure = xpcall(function()
    editor.enter_fixtures()
    editor.cases[index].run()
    assert(vim.v.errmsg == "", vim.v.errmsg)
  end, debug.traceback)
  if not passed then
    io.write(("%s\nnotices: %s\n"):format(failure, vim.inspect(editor.notices)))
  end
  return passed
end

---@param name string
---@return boolean passed
local function run_matching(name)
  local command = { vim.v.progpath, "--clean", "-n", "--headless", "-l", script }
  local passed = true
  for index, case in ipairs(editor.cases) do
    if case.name:find(name, 1, true) then
      local result = vim.system(command, { env = { IRLENS_TEST_CASE = index } }):wait()
      if result.code == 0 and result.signal == 0 then
        io.write(("ok     %s\n"):format(case.name))
      else
        passed = false
        io.write(("FAILED %s\n%s%s\n"):format(case.name, result.stdout, result.stderr))
      end
    end
  end
  return passed
end

local index = tonumber(vim.env.IRLENS_TEST_CASE) --[[@as integer?]]
local passed
if index then
  passed = run_case(index)
else
  passed = run_matching(arg[1] or "")
end
vim.cmd.cquit({ count = passed and 0 or 1 })
