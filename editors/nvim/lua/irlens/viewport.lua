--- Tells the server what is on the screen, so that of a large file it sends only that part.
local server = require("irlens.server")

local M = {}

local SCROLL_DELAY_MS = 100
local scrolls = 0

--- Reports the current window, once scrolling pauses.
function M.report()
  scrolls = scrolls + 1
  local scroll = scrolls
  vim.defer_fn(function()
    local client = scroll == scrolls and server.client(0)
    if client then
      local line = math.floor((vim.fn.line("w0") + vim.fn.line("w$")) / 2)
      local params = { uri = vim.uri_from_bufnr(0), line = line }
      ---@diagnostic disable-next-line: param-type-mismatch
      client:request("irlens/viewport", params, function() end, 0)
    end
  end, SCROLL_DELAY_MS)
end

return M
