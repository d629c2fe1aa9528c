--- Read-only buffers of generated text, named `irlens:///…`, which follow their source.
local link = require("irlens.link")
local server = require("irlens.server")

local M = {}

---@class irlens.Content
---@field uri string The name from now on, which changes with that of the function.
---@field text string
---@field source string
---@field title string? Which side of which change the page is.
---@field sourceLines (integer|vim.NIL)[]
---@field marks [integer, string][]
---@field data table?
---@field outline irlens.Shown?
---@field recipe string? What makes the view again. A view that never changes has none.
---@field failure string? Why the content is that of an earlier text.
---@field caveat string?

---@class irlens.View
---@field content irlens.Content
---@field changes integer Counts the changes of the source, so that a late answer is known.
---@field request integer?

local METHOD = "workspace/textDocumentContent"
local FOLLOW_DELAY_MS = 250
local FILETYPES = { ll = "llvm", s = "asm", ptx = "asm", mmd = "mermaid" }
local MARKS = {
  spill = "IrlensSpill",
  reload = "IrlensReload",
  passed = "IrlensPassed",
  missed = "IrlensMissed",
}

local namespace = vim.api.nvim_create_namespace("irlens.marks")

--- By buffer.
---@type table<integer, irlens.View>
local views = {}

--- The buffer that a view was made from, or nil for any other buffer.
---@param buffer integer
---@return integer?
function M.source(buffer)
  local source = vim.b[buffer].irlens_source
  return source and vim.api.nvim_buf_is_valid(source) and source or nil
end

---@param buffer integer
---@return irlens.Content?
function M.content(buffer)
  return views[buffer] and views[buffer].content
end

---@param buffer integer
---@param text string
function M.set_text(buffer, text)
  vim.bo[buffer].modifiable, vim.bo[buffer].readonly = true, false
  vim.api.nvim_buf_set_lines(buffer, 0, -1, false, vim.split(text:gsub("\r?\n$", ""), "\r?\n"))
  vim.bo[buffer].modifiable, vim.bo[buffer].modified = false, false
end

--- Shows a page's title, and what the reader must know, above each window of a view.
---@param buffer integer
---@param notice string?
local function announce(buffer, notice)
  local function plain(text)
    return (text:gsub("%c", " "):gsub("%%", "%%%%"))
  end
  local title = plain(views[buffer].content.title or "")
  local bar = notice and ("%%#WarningMsg#%s%%* %s"):format(plain(notice), title) or title
  for _, window in ipairs(vim.fn.win_findbuf(buffer)) do
    vim.wo[window][0].winbar = bar ~= "" and bar .. "%<" or ""
  end
end

---@param buffer integer
---@param content irlens.Content
local function fill(buffer, content)
  views[buffer].content = content
  M.set_text(buffer, content.text)
  if content.uri ~= vim.api.nvim_buf_get_name(buffer) then
    -- The name is taken only if the same view is open twice.
    pcall(vim.api.nvim_buf_set_name, buffer, content.uri)
  end
  vim.api.nvim_buf_clear_namespace(buffer, namespace, 0, -1)
  for _, mark in ipairs(content.marks) do
    local colour = { end_row = mark[1] + 1, hl_group = MARKS[mark[2]], strict = false }
    vim.api.nvim_buf_set_extmark(buffer, namespace, mark[1], 0, colour)
  end
  announce(buffer, content.failure and "Out of date: " .. content.failure or content.caveat)
  local source = M.source(buffer)
  if source and not content.failure then
    local origins = content.data and content.data.files and content.data
    link.connect(buffer, source, content.sourceLines, origins)
  end
  vim.api.nvim_exec_autocmds("User", { pattern = "IrlensView", data = buffer, modeline = false })
end

---@param buffer integer
---@return table
local function parameters(buffer)
  local window = vim.fn.getwininfo(vim.fn.win_findbuf(buffer)[1] or -1)[1]
  return {
    uri = vim.api.nvim_buf_get_name(buffer),
    recipe = views[buffer] and views[buffer].content.recipe,
    width = window and window.width - window.textoff,
  }
end

--- The last good text stays if there is no new one.
---@param buffer integer
local function renew(buffer)
  local view, source = views[buffer], M.source(buffer)
  local client, changes = source and server.client(source), view.changes
  if not client then
    return announce(buffer, "Out of date: the server does not have its file")
  end
  if view.request and client.requests[view.request] then
    client:cancel_request(view.request)
  end
  local function answered(failure, content)
    if views[buffer] ~= view or view.changes ~= changes then
      return
    elseif failure then
      announce(buffer, "Out of date: " .. failure.message)
    else
      fill(buffer, server.without_nulls(content))
    end
  end
  ---@diagnostic disable-next-line: param-type-mismatch
  view.request = select(2, client:request(METHOD, parameters(buffer), answered, source))
end

--- Says that a view is behind, and makes it again once changes pause.
---@param buffer integer
local function outdate(buffer)
  local view = views[buffer]
  view.changes = view.changes + 1
  local changes = view.changes
  announce(buffer, "Updating…")
  link.disconnect(buffer)
  vim.defer_fn(function()
    if views[buffer] == view and view.changes == changes then
      renew(buffer)
    end
  end, FOLLOW_DELAY_MS)
end

--- The text, target, release or RUN line of a document has changed.
---@param source string
function M.outdate(source)
  for buffer, view in pairs(views) do
    if view.content.recipe and view.content.source == source then
      outdate(buffer)
    end
  end
end

--- A chart is written for the width of its window.
---@param window integer
function M.resized(window)
  local buffer = vim.api.nvim_win_get_buf(window)
  if views[buffer] and vim.endswith(views[buffer].content.uri, ".pressure") then
    outdate(buffer)
  end
end

---@param buffer integer
function M.load(buffer)
  local name, source = vim.api.nvim_buf_get_name(buffer), M.source(buffer)
  vim.bo[buffer].buftype, vim.bo[buffer].bufhidden = "nofile", "wipe"
  vim.bo[buffer].swapfile = false
  local client = source and server.client(source)
  if not source or not client then
    return M.set_text(buffer, "This result is no longer kept; run its command again.")
  end
  local content, failure = server.ask(client, METHOD, parameters(buffer))
  if not content then
    return M.set_text(buffer, failure or "")
  end
  if not views[buffer] then
    vim.api.nvim_create_autocmd("BufUnload", {
      buffer = buffer,
      once = true,
      callback = function()
        views[buffer] = nil
        vim.schedule(function()
          if not views[buffer] then
            link.disconnect(buffer)
          end
        end)
      end,
    })
  end
  views[buffer] = { content = content, changes = 0 }
  link.define_colours()
  fill(buffer, content)
  vim.bo[buffer].filetype = FILETYPES[name:match("%.(%w+)$")]
    or vim.filetype.match({ filename = name })
    or ""
end

--- Shows a view in a window, which wraps its long lines.
---@param window integer
---@param uri string
---@param source integer
---@return integer buffer
function M.show(window, uri, source)
  local buffer = vim.fn.bufadd(uri)
  local was_loaded = vim.api.nvim_buf_is_loaded(buffer)
  vim.b[buffer].irlens_source = source
  vim.api.nvim_win_set_buf(window, buffer)
  if was_loaded then
    M.load(buffer)
  end
  vim.wo[window][0].wrap, vim.wo[window][0].breakindent = true, true
  link.refresh()
  return buffer
end

return M
