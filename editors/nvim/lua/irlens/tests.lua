--- Runs lit tests, and lists their failures in the quickfix list.
local server = require("irlens.server")

local M = {}

---@class irlens.TestResult
---@field verdict "passed"|"failed"|"expected-failure"|"unsupported"
---@field failures lsp.Diagnostic[]

local TITLE = "irlens: failed tests"

---@param uris string[]
---@param results irlens.TestResult[]
local function list_failures(uris, results)
  local items = {}
  for index, result in ipairs(results) do
    for _, failure in ipairs(result.failures) do
      items[#items + 1] = {
        filename = vim.uri_to_fname(uris[index]),
        lnum = failure.range.start.line + 1,
        col = failure.range.start.character + 1,
        text = failure.message:match("[^\n]*"),
        type = "E",
      }
    end
  end
  local is_ours = vim.fn.getqflist({ title = 0 }).title == TITLE
  if #items > 0 or is_ours then
    vim.fn.setqflist({}, is_ours and "r" or " ", { title = TITLE, items = items })
    local window = vim.api.nvim_get_current_win()
    vim.cmd("botright cwindow")
    pcall(vim.api.nvim_set_current_win, window)
  end
end

--- Runs a buffer's test as it is, saved or not, or its checks of one function.
---@param buffer integer
---@param name string?
function M.run(buffer, name)
  local uri = vim.uri_from_bufnr(buffer)
  local params = { command = "irlens.runTest", arguments = { { uri = uri, ["function"] = name } } }
  assert(server.client(buffer)):request(
    "workspace/executeCommand",
    params,
    function(failure, result)
      if failure then
        return server.notify(failure.message)
      end
      list_failures({ uri }, { result })
    end,
    buffer
  )
end

--- Runs the workspace's tests in or below these paths.
---@param buffer integer
---@param paths string[]
function M.run_all(buffer, paths)
  local client = assert(server.client(buffer))
  local found, failure = server.ask(client, "irlens/tests", {})
  local uris = vim.tbl_filter(function(uri)
    return vim.iter(#paths > 0 and paths or { "." }):any(function(path)
      return vim.fs.relpath(vim.fs.abspath(path), vim.uri_to_fname(uri)) ~= nil
    end)
  end, found or {})
  if #uris == 0 then
    return server.notify(failure or "the workspace has no test there")
  end
  local tests = vim.tbl_map(function(uri)
    return { uri = uri }
  end, uris)
  ---@diagnostic disable-next-line: param-type-mismatch
  client:request("irlens/runTests", { tests = tests }, function(refusal, results)
    if refusal then
      return server.notify(refusal.message)
    end
    list_failures(uris, results)
    local counts, parts = {}, {}
    for _, result in ipairs(results) do
      counts[result.verdict] = (counts[result.verdict] or 0) + 1
    end
    for verdict, count in vim.spairs(counts) do
      parts[#parts + 1] = ("%d %s"):format(count, verdict)
    end
    server.notify(table.concat(parts, ", "), vim.log.levels.INFO)
  end, buffer)
end

---@param place irlens.Place
---@return irlens.Entry[]
function M.functions(place)
  local client = server.client(vim.uri_to_bufnr(place.uri))
  local found = client and server.ask(client, "irlens/testFunctions", { uri = place.uri })
  return type(found) == "table" and found.functions or {}
end

return M
