--- Turns on inlay hints and code lenses, which Neovim leaves off.
local M = {}

--- For Neovim 0.11, whose own `refresh` does nothing while an earlier one is under way.
---@param buffer integer
local function refresh(buffer)
  local client = require("irlens.server").client(buffer)
  if client then
    local params = { textDocument = vim.lsp.util.make_text_document_params(buffer) }
    client:request("textDocument/codeLens", params, nil, buffer)
  end
end

--- What Neovim 0.12 keeps of each buffer's lenses.
---@return table<integer, table>
local function lens_providers()
  return vim.tbl_get(package.loaded["vim.lsp._capability"] or {}, "all", "codelens", "active") or {}
end

--- Neovim 0.12 resolves a row's lenses once for each version of the text. When a second list for
--- that version replaces them, as it does on attaching, the row would stay blank.
---@param event vim.api.keyset.create_autocmd.callback_args
local function redraw_new_lenses(event)
  local request, provider = event.data.request, lens_providers()[event.buf]
  if provider and request.method == "textDocument/codeLens" and request.type == "complete" then
    provider.row_version = {}
    vim.api.nvim__redraw({ buf = event.buf, valid = true, flush = false })
  end
end

---@param buffer integer
function M.enable(buffer)
  local options = require("irlens").options()
  if options.inlay_hints then
    vim.lsp.inlay_hint.enable(true, { bufnr = buffer })
  end
  if not options.code_lenses then
    return
  end
  local group = vim.api.nvim_create_augroup("irlens.lenses." .. buffer, {})
  if vim.lsp.codelens.enable then
    vim.api.nvim_create_autocmd("LspRequest", {
      group = group,
      buffer = buffer,
      callback = vim.schedule_wrap(redraw_new_lenses),
    })
    return vim.lsp.codelens.enable(true, { bufnr = buffer })
  end
  -- Neovim 0.11 renews no lens by itself.
  vim.api.nvim_create_autocmd({ "InsertLeave", "TextChanged" }, {
    group = group,
    buffer = buffer,
    callback = function()
      refresh(buffer)
    end,
  })
  refresh(buffer)
end

--- Neovim 0.12 keeps the timer of an edit once it has fired, and ignores refreshes while it has one.
local function drop_spent_timers()
  for _, lenses in pairs(lens_providers()) do
    if lenses.timer and lenses.timer:is_closing() then
      lenses.timer = nil
    end
  end
end

---@type lsp.Handler
function M.refresh_lenses(failure, params, context)
  local built_in = vim.lsp.handlers["workspace/codeLens/refresh"]
  if built_in then
    drop_spent_timers()
    return built_in(failure, params, context)
  end
  local client = vim.lsp.get_client_by_id(context.client_id)
  if client and require("irlens").options().code_lenses then
    vim.iter(vim.tbl_keys(client.attached_buffers)):each(refresh)
  end
  return vim.NIL
end

return M
