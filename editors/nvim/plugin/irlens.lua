if vim.g.loaded_irlens then
  return
end
vim.g.loaded_irlens = true

if vim.fn.has("nvim-0.11") == 0 then
  vim.notify("irlens needs Neovim 0.11 or later", vim.log.levels.WARN)
  return
end

vim.api.nvim_create_user_command("Irlens", function(call)
  -- The server splits the arguments of `run`, as they may be in quotes.
  local typed = call.args:match("^run%s+(.*)")
  require("irlens.command").run(typed and { "run", typed } or call.fargs, call.bang)
end, {
  nargs = "+",
  bang = true,
  desc = "Run passes on LLVM IR, compile it, or choose its target",
  complete = function(_, line, column)
    return require("irlens.command").complete(line:sub(1, column))
  end,
})

for name, link in pairs({
  IrlensLinked = "Visual",
  IrlensSpill = "DiagnosticWarn",
  IrlensReload = "DiagnosticInfo",
  IrlensPassed = "DiagnosticOk",
  IrlensMissed = "DiagnosticWarn",
  ["@lsp.type.label.llvm"] = "Label",
  ["@lsp.typemod.keyword.instruction.llvm"] = "Statement",
  ["@lsp.mod.unused.llvm"] = "DiagnosticUnnecessary",
  ["@lsp.mod.unreachable.llvm"] = "DiagnosticUnnecessary",
}) do
  vim.api.nvim_set_hl(0, name, { link = link, default = true })
end

local group = vim.api.nvim_create_augroup("irlens", {})

vim.api.nvim_create_autocmd("BufReadCmd", {
  group = group,
  pattern = "irlens://*",
  callback = function(event)
    require("irlens.view").load(event.buf)
  end,
})

vim.api.nvim_create_autocmd("BufReadPost", {
  group = group,
  pattern = "*.bc",
  nested = true,
  callback = function(event)
    require("irlens.bitcode").disassemble(event.buf)
  end,
})

vim.api.nvim_create_autocmd("LspAttach", {
  group = group,
  callback = function(event)
    local client = vim.lsp.get_client_by_id(event.data.client_id)
    if client and client.name == "irlens" then
      require("irlens.decorations").enable(event.buf)
      require("irlens.server").repeat_choices(event.buf)
      require("irlens.viewport").report()
      require("irlens.dap").setup(function()
        return client.config.cmd[1]
      end)
    end
  end,
})

vim.api.nvim_create_autocmd("LspDetach", {
  group = group,
  callback = function(event)
    if vim.b[event.buf].irlens_status then
      require("irlens.view").outdate(vim.uri_from_bufnr(event.buf))
    end
  end,
})

vim.api.nvim_create_autocmd("WinScrolled", {
  group = group,
  callback = function()
    if vim.b.irlens_status then
      require("irlens.viewport").report()
    end
    for window, change in pairs(vim.v.event) do
      local id = tonumber(window) --[[@as integer?]]
      if id and change.width ~= 0 and package.loaded["irlens.view"] then
        require("irlens.view").resized(id)
      end
    end
  end,
})

if require("irlens").options().autostart then
  vim.lsp.enable("irlens")
end
