--- Keeps what `irlens/status` says in `b:irlens_status`.
local M = {}

---@class irlens.Status
---@field uri string
---@field triple string?
---@field cpu string?
---@field features string?
---@field chosen boolean
---@field release integer
---@field releaseSource string
---@field build integer?
---@field runLine integer?
---@field llvm "working"|"ready"|"unverified"|"unavailable"
---@field reason string?

local STATES =
  { working = " …", ready = "", unverified = " (not verified)", unavailable = " (no LLVM)" }

---@param status irlens.Status
function M.update(status)
  local buffer = vim.uri_to_bufnr(status.uri)
  local before = vim.b[buffer].irlens_status or {}
  vim.b[buffer].irlens_status = status
  if
    before.triple ~= status.triple
    or before.cpu ~= status.cpu
    or before.features ~= status.features
    or before.release ~= status.release
    or before.runLine ~= status.runLine
  then
    vim.api.nvim_exec_autocmds("User", { pattern = "IrlensTarget", modeline = false })
  end
  vim.cmd("redrawstatus")
end

---@param buffer integer
---@return string
function M.describe(buffer)
  ---@type irlens.Status?
  local status = vim.b[buffer].irlens_status
  if not status then
    return ""
  end
  local target = (status.triple or "no target") .. (status.cpu and " " .. status.cpu or "")
  -- The triple comes from the file, and a status line runs what follows a `%`.
  target = target:gsub("[^%w%s._+-]", "?")
  local line = status.runLine and ("RUN %d, "):format(status.runLine) or ""
  return ("LLVM %d, %s%s%s"):format(status.release, line, target, STATES[status.llvm])
end

return M
