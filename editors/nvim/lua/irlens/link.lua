--- Links a view, its IR and the IR's source files, by colour and by cursor. Lines count from 0.
local M = {}

---@class irlens.Origins
---@field files string[]
---@field lines integer[][] Each is a line of IR, a file's index from 0, and a line of that file.

---@class irlens.Link
---@field source integer The buffer of the IR.
---@field places table<integer|string, table<integer, integer[]>> For a buffer or a source file's path, and for a line of IR, its lines there.
---@field bands table<integer, integer> For a line of IR, the number of its source line in the view.

local BANDS = 6
local cursor = vim.api.nvim_create_namespace("irlens.link")
local colours = vim.api.nvim_create_namespace("irlens.bands")

--- By the view's buffer.
---@type table<integer, irlens.Link>
local links = {}

---@param link irlens.Link
---@param buffer integer
---@return table<integer, integer[]>
local function places_in(link, buffer)
  return link.places[buffer] or link.places[vim.api.nvim_buf_get_name(buffer)] or {}
end

---@return integer[]
local function loaded_buffers()
  return vim.tbl_filter(vim.api.nvim_buf_is_loaded, vim.api.nvim_list_bufs())
end

---@param buffer integer
---@param namespace integer
---@param line integer
---@param group string
local function paint(buffer, namespace, line, group)
  if line < vim.api.nvim_buf_line_count(buffer) then
    local mark = { line_hl_group = group, priority = namespace == cursor and 200 or 100 }
    vim.api.nvim_buf_set_extmark(buffer, namespace, line, 0, mark)
  end
end

--- Highlights lines, and brings the first into view in other windows.
---@param buffer integer
---@param lines integer[]
local function highlight(buffer, lines)
  table.sort(lines)
  vim.api.nvim_buf_clear_namespace(buffer, cursor, 0, -1)
  for _, line in ipairs(lines) do
    paint(buffer, cursor, line, "IrlensLinked")
  end
  local is_there = lines[1] and lines[1] < vim.api.nvim_buf_line_count(buffer)
  if is_there and buffer ~= vim.api.nvim_get_current_buf() then
    for _, window in ipairs(vim.fn.win_findbuf(buffer)) do
      if not vim.list_contains(lines, vim.api.nvim_win_get_cursor(window)[1] - 1) then
        vim.api.nvim_win_set_cursor(window, { lines[1] + 1, 0 })
      end
    end
  end
end

local function follow_cursor()
  local current, line = vim.api.nvim_get_current_buf(), vim.fn.line(".") - 1
  --- By the buffer of the IR.
  ---@type table<integer, table<integer, true>>
  local origins = vim.defaulttable()
  for _, link in pairs(links) do
    for origin, lines in pairs(places_in(link, current)) do
      if vim.list_contains(lines, line) then
        origins[link.source][origin] = true
      end
    end
  end
  for _, buffer in ipairs(loaded_buffers()) do
    local lines = {}
    for _, link in pairs(links) do
      local places = places_in(link, buffer)
      for origin in pairs(origins[link.source]) do
        vim.list_extend(lines, places[origin] or {})
      end
    end
    highlight(buffer, lines)
  end
end

local function colour()
  for _, buffer in ipairs(loaded_buffers()) do
    vim.api.nvim_buf_clear_namespace(buffer, colours, 0, -1)
    for _, link in pairs(links) do
      local places = places_in(link, buffer)
      for origin, band in pairs(link.bands) do
        for _, line in ipairs(places[origin] or {}) do
          paint(buffer, colours, line, "IrlensBand" .. band % BANDS + 1)
        end
      end
    end
  end
end

--- Paints every link again.
function M.refresh()
  local group = vim.api.nvim_create_augroup("irlens.link", {})
  if next(links) then
    vim.api.nvim_create_autocmd("CursorMoved", { group = group, callback = follow_cursor })
    vim.api.nvim_create_autocmd("BufWinEnter", { group = group, callback = colour })
  end
  colour()
  follow_cursor()
end

---@param view integer
---@param source integer
---@param source_lines (integer|vim.NIL)[] For each line of the view.
---@param origins irlens.Origins?
function M.connect(view, source, source_lines, origins)
  local link = { source = source, places = { [source] = {} }, bands = {} }
  local function add(where, origin, line)
    link.places[where] = link.places[where] or {}
    link.places[where][origin] = link.places[where][origin] or {}
    table.insert(link.places[where][origin], line)
    link.places[source][origin] = { origin }
  end
  for index, origin in pairs(source_lines) do
    if type(origin) == "number" then
      add(view, origin, index - 1)
    end
  end
  local numbers, count = {}, 0
  for _, place in ipairs(origins and origins.lines or {}) do
    local key = place[2] .. ":" .. place[3]
    if not numbers[key] then
      numbers[key], count = count, count + 1
    end
    link.bands[place[1]] = numbers[key]
    add(vim.uri_to_fname(assert(origins).files[place[2] + 1]), place[1], place[3])
  end
  links[view] = link
  M.refresh()
end

---@param view integer
function M.disconnect(view)
  if links[view] then
    links[view] = nil
    M.refresh()
  end
end

--- Tints of the background, far enough apart to tell neighbours by.
function M.define_colours()
  local dark = { "#3a3418", "#17382e", "#3a1f3a", "#243818", "#3f231c", "#272148" }
  local light = { "#f8eec8", "#cff3e6", "#f6daf6", "#dcf3cc", "#fadcd4", "#e2dcfa" }
  for index, tint in ipairs(vim.o.background == "dark" and dark or light) do
    vim.api.nvim_set_hl(0, "IrlensBand" .. index, { bg = tint, default = true })
  end
end

return M
