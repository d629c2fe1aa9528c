--- Lays out what the server asks to show.
local view = require("irlens.view")

local M = {}

---@class irlens.Step
---@field title string
---@field before string
---@field after string

---@class irlens.Shown: irlens.Step
---@field kind "view"|"diff"|"steps"
---@field source string
---@field uri string
---@field tool string? What makes the view, if it is live.
---@field apart boolean Whether it stands next to the last view of its tool.
---@field steps irlens.Step[]

local LIST_HEIGHT = 10

--- A view takes the window of the last one of its tool. Other tools get windows below it.
---@param shown irlens.Shown
---@return integer window
local function window_for(shown)
  local windows = vim.tbl_filter(function(window)
    return view.source(vim.api.nvim_win_get_buf(window)) ~= nil and not vim.wo[window].diff
  end, vim.api.nvim_tabpage_list_wins(0))
  local same = vim.tbl_filter(function(window)
    return vim.w[window].irlens_tool == shown.tool
  end, windows)
  local window = same[shown.apart and 2 or 1]
  if not window then
    local is_below = #same == 0 and #windows > 0
    local next_to = same[1] or windows[#windows] or 0
    local place = { split = is_below and "below" or "right", win = next_to }
    window = vim.api.nvim_open_win(0, false, place)
  end
  vim.w[window].irlens_tool = shown.tool
  return window
end

--- Opens a tab of two windows, and returns a function that shows a change in them.
---@param source integer
---@return fun(step: irlens.Step): integer[] buffers
local function open_diff(source)
  vim.cmd("tab split")
  local left = vim.api.nvim_get_current_win()
  local right = vim.api.nvim_open_win(0, true, { split = "right" })
  return function(step)
    local buffers = {}
    if vim.api.nvim_win_is_valid(left) and vim.api.nvim_win_is_valid(right) then
      vim.api.nvim_win_call(left, function()
        vim.cmd("diffoff!")
      end)
      for _, side in ipairs({ { left, step.before }, { right, step.after } }) do
        local window, buffer = side[1], view.show(side[1], side[2], source)
        vim.keymap.set("n", "q", "<Cmd>tabclose<CR>", { buffer = buffer, desc = "Close the diff" })
        vim.api.nvim_win_call(window, function()
          vim.cmd("diffthis | setlocal wrap")
        end)
        table.insert(buffers, buffer)
      end
    end
    return buffers
  end
end

--- A list under a diff, which shows the step at the list's cursor.
---@param shown irlens.Shown
---@param source integer
local function open_steps(shown, source)
  local show = open_diff(source)
  local height = math.min(#shown.steps + 1, LIST_HEIGHT)
  local window = vim.api.nvim_open_win(0, true, { split = "below", win = -1, height = height })
  local list, current = view.show(window, shown.uri, source), nil
  vim.wo[window][0].cursorline = true
  vim.keymap.set("n", "q", "<Cmd>tabclose<CR>", { buffer = list, desc = "Close the steps" })
  ---@param by integer
  local function walk(by)
    local steps = vim.tbl_get(view.content(list) or {}, "outline", "steps") or {}
    if #steps == 0 or not vim.api.nvim_win_is_valid(window) then
      return
    end
    local index = math.max(1, math.min(vim.api.nvim_win_get_cursor(window)[1] + by, #steps))
    vim.api.nvim_win_set_cursor(window, { index, 0 })
    if steps[index] ~= current then
      current = steps[index]
      for _, buffer in ipairs(vim.list_extend(show(current), { list })) do
        for keys, step in pairs({ ["]]"] = 1, ["[["] = -1 }) do
          vim.keymap.set("n", keys, function()
            walk(step * vim.v.count1)
          end, { buffer = buffer, desc = "Walk through the steps" })
        end
      end
    end
  end
  local function stay(event)
    if event.event == "CursorMoved" or event.data == list then
      walk(0)
    end
    return not vim.api.nvim_buf_is_valid(list)
  end
  vim.api.nvim_create_autocmd("CursorMoved", { buffer = list, nested = true, callback = stay })
  vim.api.nvim_create_autocmd("User", { pattern = "IrlensView", nested = true, callback = stay })
  walk(0)
end

--- What waits for the view that is being opened. Loading one lets other events in.
---@type fun()[]
local queue = {}

--- Runs `task` once the views that the server has asked for so far are open.
---@param task fun()
function M.in_turn(task)
  table.insert(queue, task)
  if #queue == 1 then
    while queue[1] do
      local is_done, failure = pcall(queue[1])
      table.remove(queue, 1)
      if not is_done then
        require("irlens.server").notify(tostring(failure))
      end
    end
  end
end

--- The cursor stays in the source, unless a new tab opens.
---@param shown irlens.Shown
function M.show(shown)
  local source = vim.uri_to_bufnr(shown.source)
  if shown.kind == "view" then
    view.show(window_for(shown), shown.uri, source)
  elseif shown.kind == "diff" then
    open_diff(source)(shown)
  elseif #shown.steps > 0 then
    open_steps(shown, source)
  end
end

--- Opens, to the left of a buffer of IR, the source file that its assembly is linked to.
---@param source integer
---@return boolean has_source
function M.show_source(source)
  for _, window in ipairs(vim.api.nvim_tabpage_list_wins(0)) do
    local buffer = vim.api.nvim_win_get_buf(window)
    local file = vim.tbl_get(view.content(buffer) or {}, "data", "files", 1)
    if file and view.source(buffer) == source then
      local origin = vim.uri_to_bufnr(file)
      if vim.fn.bufwinid(origin) == -1 then
        vim.bo[origin].buflisted = true
        local place = { split = "left", win = math.max(vim.fn.bufwinid(source), 0) }
        vim.api.nvim_open_win(origin, false, place)
      end
      return true
    end
  end
  return false
end

return M
