--- `:checkhealth irlens`
local M = {}

local TIMEOUT_MS = 30000
local INSTALL = {
  "Install irlens as its README says, and put it on PATH",
  "or name it: vim.lsp.config('irlens', { cmd = { '/path/to/irlens', 'server' } })",
}

---@param program string
local function check_llvm(program)
  local command = { program, "check", "--isolated", "--output-format", "concise", "-" }
  local check = vim.system(command, { stdin = "@g = global i32 0\n", text = true }):wait(TIMEOUT_MS)
  if check.code == 0 then
    vim.health.ok("LLVM answers")
  else
    local advice = { vim.trim(check.stderr or "") }
    vim.health.warn("LLVM does not answer: no verdict, facts, passes or compiling", advice)
  end
end

local function check_program()
  local command = vim.lsp.config.irlens.cmd
  if type(command) ~= "table" then
    return vim.health.info("the server is started by a function of yours")
  end
  local path = vim.fn.exepath(command[1])
  if path == "" then
    return vim.health.error(("`%s` was not found"):format(command[1]), INSTALL)
  end
  local version = vim.system({ path, "--version" }, { text = true }):wait(TIMEOUT_MS)
  vim.health.ok(("%s at %s"):format(vim.trim(version.stdout or ""), path))
  check_llvm(path)
end

function M.check()
  vim.health.start("irlens")
  if vim.fn.has("nvim-0.11") == 0 then
    return vim.health.error("irlens needs Neovim 0.11 or later")
  end
  check_program()
  for _, client in ipairs(vim.lsp.get_clients({ name = "irlens" })) do
    for buffer in pairs(client.attached_buffers) do
      local name = vim.fn.fnamemodify(vim.api.nvim_buf_get_name(buffer), ":~:.")
      vim.health.info(("attached to %s: %s"):format(name, require("irlens").status(buffer)))
    end
  end
end

return M
