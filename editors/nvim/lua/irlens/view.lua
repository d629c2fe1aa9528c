--- Read-only buffers of generated text, named `irlens:///…`.
local link = require("irlens.link")
local server = require("irlens.server")

local M = {}

---@class irlens.Content
---@field text string
---@field sourceLines (integer|vim.NIL)[]
---@field marks [integer, string][]

local METHOD = "workspace/textDocumentContent"
local FOLLOW_DELAY_MS = 300
local FILETYPES = { ll = "llvm", s = "asm", ptx = "asm", mmd = "mermaid" }
local MARKS = {
  spill = "IrlensSpill",
  reload = "IrlensReload",
  passed = "IrlensPassed",
  missed = "IrlensMissed",
}

local namespace = vim.api.nvim_create_namespace("irlens.marks")

--- The buffer that a view was made from, or nil for any other buffer.
---@param buffer integer
---@return integer?
function M.source(buffer)
  local source = vim.b[buffer].irlens_source
  return source and vim.api.nvim_buf_is_valid(source) and source or nil
end

---@param buffer integer
---@param text string
function M.set_text(buffer, text)
  vim.bo[buffer].modifiable, vim.bo[buffer].readonly = true, false
  vim.api.nvim_buf_set_lines(buffer, 0, -1, false, vim.split(text:gsub("\r?\n$", ""), "\r?\n"))
  vim.bo[buffer].modifiable, vim.bo[buffer].modified = false, false
end

---@param buffer integer
---@param source integer
---@param content irlens.Content
local function fill(buffer, source, content)
  M.set_text(buffer, content.text)
  vim.api.nvim_buf_clear_namespace(buffer, namespace, 0, -1)
  for _, mark in ipairs(content.marks) do
    local colour = { end_row = mark[1] + 1, hl_group = MARKS[mark[2]], strict = false }
    vim.api.nvim_buf_set_extmark(buffer, namespace, mark[1], 0, colour)
  end
  link.connect(buffer, source, content.sourceLines)
end

--- The last good text stays on a failure, such as a restart of the server.
---@param buffer integer
---@param failure string?
local function mark_stale(buffer, failure)
  local bar = failure and "%#WarningMsg#Out of date: " .. failure:match("[^\n]*"):gsub("%%", "%%%%")
  for _, window in ipairs(vim.fn.win_findbuf(buffer)) do
    vim.wo[window][0].winbar = bar or ""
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
  local content, failure = server.ask(client, METHOD, { uri = name })
  if not content then
    return M.set_text(buffer, failure or "")
  end
  fill(buffer, source, content)
  vim.bo[buffer].filetype = FILETYPES[name:match("%.(%w+)$")]
    or vim.filetype.match({ filename = name })
    or ""
end

--- The loaded buffer of a view.
---@param uri string
---@param source integer
---@return integer
function M.open(uri, source)
  local buffer = vim.fn.bufadd(uri)
  vim.b[buffer].irlens_source = source
  if vim.api.nvim_buf_is_loaded(buffer) then
    M.load(buffer)
  else
    vim.fn.bufload(buffer)
  end
  return buffer
end

--- Makes a view again whenever edits to its source pause.
---@param buffer integer
---@param source integer
function M.follow(buffer, source)
  if vim.b[buffer].irlens_follows then
    return
  end
  vim.b[buffer].irlens_follows = true
  local edits, running = 0, nil
  local function renew(edit)
    local client = edit == edits and vim.api.nvim_buf_is_loaded(buffer) and server.client(source)
    if not client then
      return
    end
    if running and client.requests[running] then
      client:cancel_request(running)
    end
    ---@diagnostic disable-next-line: param-type-mismatch
    running = select(
      2,
      client:request(METHOD, { uri = vim.api.nvim_buf_get_name(buffer) }, function(failure, content)
        if edit == edits and vim.api.nvim_buf_is_loaded(buffer) then
          mark_stale(buffer, failure and failure.message)
          if content then
            fill(buffer, source, content)
          end
        end
      end, source)
    )
  end
  local function changed()
    edits = edits + 1
    local edit = edits
    vim.defer_fn(function()
      renew(edit)
    end, FOLLOW_DELAY_MS)
    return not vim.api.nvim_buf_is_loaded(buffer)
  end
  vim.api.nvim_buf_attach(source, false, { on_lines = changed })
  vim.api.nvim_create_autocmd("User", { pattern = "IrlensTarget", callback = changed })
end

return M
