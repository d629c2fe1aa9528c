--- Finds the server and speaks to it.
local M = {}

--- A document, and the function at `position` or else the whole module.
---@class irlens.Place
---@field uri string
---@field position lsp.Position?

local TIMEOUT_MS = 10000
--- The commands whose effect a server forgets when it ends.
local CHOICES = { "irlens.setTarget", "irlens.setRelease", "irlens.setRunLine" }

--- The one on PATH, or else the one built in the checkout that holds this plugin.
---@return string
function M.executable()
  local here = debug.getinfo(1, "S").source:sub(2)
  local built = vim.fs.joinpath(vim.fn.fnamemodify(here, ":p:h:h:h:h:h"), "target/release/irlens")
  return vim.fn.executable("irlens") == 0 and vim.fn.executable(built) == 1 and built or "irlens"
end

---@param message string
---@param level integer?
function M.notify(message, level)
  vim.notify("irlens: " .. message, level or vim.log.levels.ERROR)
end

---@param buffer integer
---@return vim.lsp.Client?
function M.client(buffer)
  return vim.lsp.get_clients({ name = "irlens", bufnr = buffer })[1]
end

--- Drops the fields that are null, which Neovim 0.12 gives as `vim.NIL`. Lists keep theirs.
---@generic T
---@param value T
---@return T
function M.without_nulls(value)
  for key, field in pairs(type(value) == "table" and value or {}) do
    M.without_nulls(field)
    if field == vim.NIL and type(key) == "string" then
      value[key] = nil
    end
  end
  return value
end

--- Waits for the answer.
---@param client vim.lsp.Client
---@param method string
---@param params table
---@return any result
---@return string? failure
function M.ask(client, method, params)
  ---@diagnostic disable-next-line: param-type-mismatch
  local answer, failure = client:request_sync(method, params, TIMEOUT_MS)
  if not answer or answer.err then
    return nil, answer and answer.err.message or failure or "the server has stopped"
  end
  return M.without_nulls(answer.result)
end

--- Tells the user how a command ended.
---@param failure lsp.ResponseError?
---@param result any
function M.report(failure, result)
  if failure then
    M.notify(failure.message)
  elseif type(result) == "table" and type(result.message) == "string" then
    M.notify(result.message, vim.log.levels.INFO)
  end
end

--- Runs one of the server's commands on a place.
---@param name string
---@param place irlens.Place
---@param more table?
---@param source integer? The buffer whose server runs it, if not the place's.
---@param done fun()? Runs if the command succeeds.
function M.execute(name, place, more, source, done)
  local buffer = source or vim.uri_to_bufnr(place.uri)
  local client = M.client(buffer)
  if not client then
    return M.notify("the server is not attached to this buffer; see :checkhealth irlens")
  end
  local argument = vim.tbl_extend("force", place, more or {})
  local params = { command = name, arguments = { argument } }
  client:request("workspace/executeCommand", params, function(failure, result)
    M.report(failure, result)
    if not failure and vim.list_contains(CHOICES, name) and vim.api.nvim_buf_is_valid(buffer) then
      local choices = vim.b[buffer].irlens_choices or {}
      vim.b[buffer].irlens_choices = vim.tbl_extend("force", choices, { [name] = argument })
    end
    if done and not failure then
      done()
    end
  end, buffer)
end

--- Tells a server that has just been given a buffer what the user has chosen for it.
---@param buffer integer
function M.repeat_choices(buffer)
  for name, argument in pairs(vim.b[buffer].irlens_choices or {}) do
    M.execute(name, argument, { uri = vim.uri_from_bufnr(buffer) }, buffer)
  end
end

--- Cancels every command that is still running.
function M.cancel()
  for _, client in ipairs(vim.lsp.get_clients({ name = "irlens" })) do
    for id, request in pairs(client.requests) do
      local methods = { "workspace/executeCommand", "irlens/runTests" }
      if vim.list_contains(methods, request.method) and request.type == "pending" then
        client:cancel_request(id)
      end
    end
  end
end

return M
