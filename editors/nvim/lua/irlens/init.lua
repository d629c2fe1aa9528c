local M = {}

---@class irlens.Options
---@field autostart boolean Start the server for each buffer of IR.
---@field inlay_hints boolean
---@field code_lenses boolean

---@return irlens.Options
function M.options()
  local defaults = { autostart = true, inlay_hints = true, code_lenses = true }
  return vim.tbl_extend("force", defaults, vim.g.irlens or {})
end

--- A buffer's target and LLVM's state, for a status line. Empty where the server is not attached.
---@param buffer integer?
---@return string
function M.status(buffer)
  return require("irlens.status").describe(buffer or 0)
end

return M
