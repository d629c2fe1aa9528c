--- Tests the plugin against the `irlens` on PATH: nvim --clean -n --headless -l run.lua [NAME]
local root = vim.fn.fnamemodify(debug.getinfo(1, "S").source:sub(2), ":p:h:h")
vim.opt.runtimepath:prepend(root)
package.path = root .. "/test/?.lua;" .. package.path
vim.cmd("runtime! ftdetect/irlens.lua plugin/irlens.lua")

local editor = require("editor")
-- Every other file here adds its cases.
for _, file in ipairs(vim.fn.glob(root .. "/test/*.lua", true, true)) do
  local name = vim.fn.fnamemodify(file, ":t:r")
  if name ~= "run" then
    require(name)
  end
end
local failures = 0
for _, case in ipairs(editor.cases) do
  if case.name:find(arg[1] or "", 1, true) then
    local passed, failure = xpcall(function()
      editor.reset()
      case.run()
      assert(vim.v.errmsg == "", vim.v.errmsg)
    end, debug.traceback)
    io.write(("%s %s\n"):format(passed and "ok    " or "FAILED", case.name))
    if not passed then
      failures = failures + 1
      io.write(("%s\nnotices: %s\n"):format(failure, vim.inspect(editor.notices)))
    end
  end
end
vim.cmd.cquit({ count = math.min(failures, 1) })
