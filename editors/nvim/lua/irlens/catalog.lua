--- The passes, targets and CPUs that the server knows.
local server = require("irlens.server")

local M = {}

---@class irlens.Entry
---@field name string What to pass to a command.
---@field description string?
---@field tool lsp.Command?

---@param place irlens.Place
---@param method string
---@param params table
---@return any[]
local function list(place, method, params)
  local client = server.client(vim.uri_to_bufnr(place.uri))
  return client and server.ask(client, method, params) or {}
end

---@param place irlens.Place
---@return irlens.Entry[]
function M.passes(place)
  return list(place, "irlens/passes", { uri = place.uri })
end

---@param place irlens.Place
---@return irlens.Entry[]
function M.targets(place)
  return vim.tbl_map(function(target)
    return { name = target.triple, description = target.description }
  end, list(place, "irlens/targets", vim.empty_dict()))
end

---@param place irlens.Place
---@param triple string
---@return irlens.Entry[]
function M.cpus(place, triple)
  return vim.tbl_map(function(name)
    return { name = name }
  end, list(place, "irlens/cpus", { triple = triple }))
end

return M
