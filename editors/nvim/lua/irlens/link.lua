--- Links the cursors of a view and its source.
local M = {}

local namespace = vim.api.nvim_create_namespace("irlens.link")

--- Highlights lines, which count from 0, and brings the first into view in other windows.
---@param buffer integer
---@param lines integer[]
local function highlight(buffer, lines)
  vim.api.nvim_buf_clear_namespace(buffer, namespace, 0, -1)
  local count = vim.api.nvim_buf_line_count(buffer)
  for _, line in ipairs(lines) do
    if line < count then
      vim.api.nvim_buf_set_extmark(buffer, namespace, line, 0, { line_hl_group = "IrlensLinked" })
    end
  end
  if lines[1] and lines[1] < count and buffer ~= vim.api.nvim_get_current_buf() then
    for _, window in ipairs(vim.fn.win_findbuf(buffer)) do
      if not vim.list_contains(lines, vim.api.nvim_win_get_cursor(window)[1] - 1) then
        vim.api.nvim_win_set_cursor(window, { lines[1] + 1, 0 })
      end
    end
  end
end

---@param view integer
---@param source integer
---@param source_lines (integer|vim.NIL)[] For each line of the view.
function M.connect(view, source, source_lines)
  local group = vim.api.nvim_create_augroup("irlens.link." .. view, {})
  ---@type table<integer, integer[]>
  local view_lines = vim.defaulttable(function()
    return {}
  end)
  for index, line in pairs(source_lines) do
    if type(line) == "number" then
      table.insert(view_lines[line], index - 1)
    end
  end
  local function moved()
    local line, current = vim.fn.line("."), vim.api.nvim_get_current_buf()
    local origin = current == view and source_lines[line] or current == source and line - 1
    local lines = type(origin) == "number" and rawget(view_lines, origin) or {}
    highlight(view, lines)
    if vim.api.nvim_buf_is_loaded(source) then
      highlight(source, #lines > 0 and { origin } or {})
    end
  end
  if next(view_lines) then
    for _, buffer in ipairs({ view, source }) do
      vim.api.nvim_create_autocmd(
        "CursorMoved",
        { group = group, buffer = buffer, callback = moved }
      )
    end
  end
  vim.api.nvim_create_autocmd("BufWipeout", {
    group = group,
    buffer = view,
    callback = function()
      if vim.api.nvim_buf_is_loaded(source) then
        highlight(source, {})
      end
      vim.api.nvim_del_augroup_by_id(group)
    end,
  })
end

return M
