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
---@field live boolean
---@field steps irlens.Step[]

local LIST_HEIGHT = 10

--- Uses the tab's window of results again, if it has one. The cursor stays in the source.
---@param buffer integer
local function beside(buffer)
  for _, window in ipairs(vim.api.nvim_tabpage_list_wins(0)) do
    if view.source(vim.api.nvim_win_get_buf(window)) and not vim.wo[window].diff then
      return vim.api.nvim_win_set_buf(window, buffer)
    end
  end
  vim.api.nvim_open_win(buffer, false, { split = "right" })
end

--- Opens a tab of two windows, and returns a function that shows a change in them.
---@param source integer
---@return fun(step: irlens.Step)
local function open_diff(source)
  vim.cmd("tab split")
  local left = vim.api.nvim_get_current_win()
  local right = vim.api.nvim_open_win(0, true, { split = "right" })
  return function(step)
    if not (vim.api.nvim_win_is_valid(left) and vim.api.nvim_win_is_valid(right)) then
      return
    end
    vim.cmd("diffoff!")
    for _, side in ipairs({ { left, step.before, "Before " }, { right, step.after, "After " } }) do
      local window, buffer = side[1], view.open(side[2], source)
      vim.api.nvim_win_set_buf(window, buffer)
      vim.wo[window][0].winbar = side[3] .. step.title:gsub("%%", "%%%%"):gsub("%c", " ")
      vim.keymap.set("n", "q", "<Cmd>tabclose<CR>", { buffer = buffer, desc = "Close the diff" })
      vim.api.nvim_win_call(window, function()
        vim.cmd("diffthis")
      end)
    end
  end
end

--- A list under a diff, which shows the step at the cursor.
---@param steps irlens.Step[]
---@param source integer
local function open_steps(steps, source)
  local show, list = open_diff(source), vim.api.nvim_create_buf(false, true)
  local titles = {}
  for index, step in ipairs(steps) do
    titles[index] = ("%3d  %s"):format(index, (step.title:gsub("%c", " ")))
  end
  view.set_text(list, table.concat(titles, "\n"))
  vim.bo[list].bufhidden = "wipe"
  local height = math.min(#steps, LIST_HEIGHT)
  local window = vim.api.nvim_open_win(
    list,
    true,
    { split = "below", win = -1, height = height, style = "minimal" }
  )
  vim.wo[window][0].cursorline = true
  vim.keymap.set("n", "q", "<Cmd>tabclose<CR>", { buffer = list, desc = "Close the steps" })
  local shown = nil
  local function moved()
    local step = steps[vim.fn.line(".")]
    if step ~= shown then
      shown = step
      show(step)
    end
  end
  vim.api.nvim_create_autocmd("CursorMoved", { buffer = list, nested = true, callback = moved })
  moved()
end

---@param shown irlens.Shown
function M.show(shown)
  local source = vim.uri_to_bufnr(shown.source)
  if shown.kind == "view" then
    local buffer = view.open(shown.uri, source)
    beside(buffer)
    if shown.live then
      view.follow(buffer, source)
    end
  elseif shown.kind == "diff" then
    open_diff(source)(shown)
  elseif #shown.steps > 0 then
    open_steps(shown.steps, source)
  end
end

return M
