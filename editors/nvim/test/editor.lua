--- Does what a user does, and waits for what a user would see.
local M = { notices = {} }

---@type { name: string, run: fun() }[]
M.cases = {}

--- Only turns a hang into a failure.
local HANG_MS = tonumber(vim.env.IRLENS_TEST_TIMEOUT_MS) or 90000
local FIXTURES = vim.fn.fnamemodify(debug.getinfo(1, "S").source:sub(2), ":p:h:h:h") .. "/fixtures"

---@diagnostic disable-next-line: duplicate-set-field
vim.notify = function(message)
  table.insert(M.notices, message)
end

---@param name string
---@param run fun()
function M.test(name, run)
  table.insert(M.cases, { name = name, run = run })
end

---@param actual any
---@param expected any
function M.assert_equal(actual, expected)
  assert(
    vim.deep_equal(actual, expected),
    vim.inspect(actual) .. " is not " .. vim.inspect(expected)
  )
end

---@param text string
---@param pattern string
function M.assert_match(text, pattern)
  assert(text:find(pattern), ("no %s in:\n%s"):format(pattern, text))
end

--- Starts in a new folder that holds the fixtures.
function M.enter_fixtures()
  local folder = vim.fn.tempname()
  vim.system({ "cp", "-R", FIXTURES, folder }):wait()
  vim.fn.chdir(folder)
end

---@generic T
---@param what string
---@param look fun(): T?
---@return T
function M.await(what, look)
  local found
  vim.wait(HANG_MS, function()
    found = look()
    return found and true or false
  end, 20)
  return assert(found, "never came: " .. what)
end

--- Waits until the server has no work left.
function M.idle()
  local client = M.await("the server", function()
    return vim.lsp.get_clients({ name = "irlens", bufnr = 0 })[1]
  end)
  ---@diagnostic disable-next-line: param-type-mismatch
  assert(not assert(client:request_sync("irlens/idle", nil, HANG_MS)).err)
end

function M.restart()
  local old = vim.lsp.get_clients({ name = "irlens", bufnr = 0 })[1]
  vim.lsp.enable("irlens", false)
  M.await("the server's end", function()
    return vim.lsp.get_client_by_id(old.id) == nil
  end)
  vim.lsp.enable("irlens")
  vim.cmd.doautocmd("FileType")
  M.idle()
end

---@param name string
---@param place string?
function M.open(name, place)
  vim.cmd.edit(name)
  M.idle()
  M.go(place or "define")
end

---@param place string
function M.go(place)
  vim.fn.cursor(1, 1)
  assert(vim.fn.search("\\V" .. place, "c") > 0, "no " .. place .. " in:\n" .. M.text(0))
  -- A script never returns to the loop that would fire this.
  vim.api.nvim_exec_autocmds("CursorMoved", { buffer = 0 })
end

---@param buffer integer
---@return string
function M.text(buffer)
  return table.concat(vim.api.nvim_buf_get_lines(buffer, 0, -1, false), "\n")
end

--- Waits for a window of this tab, a floating one included, whose text matches.
---@param pattern string
---@return integer window
---@return integer buffer
function M.window(pattern)
  local window = M.await("a window with " .. pattern, function()
    return vim.iter(vim.api.nvim_tabpage_list_wins(0)):find(function(window)
      return M.text(vim.api.nvim_win_get_buf(window)):find(pattern) ~= nil
    end)
  end)
  return window, vim.api.nvim_win_get_buf(window)
end

---@param code string
---@return vim.Diagnostic
function M.diagnostic(code)
  return M.await(code, function()
    return vim.iter(vim.diagnostic.get(0)):find(function(diagnostic)
      return tostring(diagnostic.code):find(code, 1, true) ~= nil
    end)
  end)
end

--- Waits for a code lens, which Neovim resolves as it draws.
---@param pattern string
function M.lens(pattern)
  M.await("a lens with " .. pattern, function()
    vim.cmd.redraw()
    return M.decorations(0):find(pattern)
  end)
end

---@param pattern string
function M.notice(pattern)
  M.await("a notice with " .. pattern, function()
    return table.concat(M.notices, "\n"):find(pattern)
  end)
end

--- The texts of a buffer's marks in every namespace: lenses, hints and labels.
---@param buffer integer
---@return string
function M.decorations(buffer)
  return vim.inspect(vim.api.nvim_buf_get_extmarks(buffer, -1, 0, -1, { details = true }))
end

--- Answers the next pickers, each with the first entry that holds the next text.
---@param ... string
---@return string[][] offers What each picker has offered so far.
function M.choose(...)
  local answers, offers = { ... }, {}
  ---@diagnostic disable-next-line: duplicate-set-field
  vim.ui.select = function(entries, options, chosen)
    local wanted, labels = table.remove(answers, 1), vim.tbl_map(options.format_item, entries)
    table.insert(offers, labels)
    for index, label in ipairs(labels) do
      if label:find(wanted, 1, true) then
        return chosen(entries[index], index)
      end
    end
    error(("no %s in %s"):format(wanted, vim.inspect(labels)))
  end
  return offers
end

return M
