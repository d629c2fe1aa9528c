--- Shows a bitcode file as read-only IR.
local server = require("irlens.server")

local M = {}

local MAGIC = { "BC\192\222", "\222\192\023\011" }
local START_TIMEOUT_MS = 10000

--- Scripts for the calculator `bc` have the same extension.
---@param path string
---@return boolean
local function is_bitcode(path)
  local file = io.open(path, "rb")
  if not file then
    return false
  end
  local start = file:read(4)
  file:close()
  return vim.list_contains(MAGIC, start)
end

---@param buffer integer
---@return vim.lsp.Client?
local function start(buffer)
  local config = vim.deepcopy(vim.lsp.config.irlens) --[[@as vim.lsp.Config]]
  config.root_dir = vim.fs.root(buffer, config.root_markers)
  local client = vim.lsp.get_client_by_id(vim.lsp.start(config, { attach = false }) or -1)
  local started = client
    and vim.wait(START_TIMEOUT_MS, function()
      return client.initialized == true
    end)
  return started and client or nil
end

---@param buffer integer
function M.disassemble(buffer)
  local path = vim.api.nvim_buf_get_name(buffer)
  local client = is_bitcode(path) and start(buffer)
  if not client then
    return
  end
  local result, failure = server.ask(client, "irlens/disassemble", { path = path })
  if not result then
    return server.notify(failure or "")
  end
  vim.bo[buffer].modifiable = true
  vim.bo[buffer].fileformat = "unix"
  require("irlens.view").set_text(buffer, result.text)
  vim.bo[buffer].readonly = true
  -- Not even `:write!` may put the text in the bitcode's place.
  vim.api.nvim_create_autocmd("BufWriteCmd", {
    group = vim.api.nvim_create_augroup("irlens.bitcode." .. buffer, {}),
    buffer = buffer,
    callback = function(event)
      if vim.fn.fnamemodify(event.file, ":p") == path then
        return server.notify("this is a view of bitcode; save the text with `:write NAME.ll`")
      end
      vim.fn.writefile(vim.api.nvim_buf_get_lines(buffer, 0, -1, false), event.file)
    end,
  })
  vim.bo[buffer].filetype = "llvm"
end

return M
