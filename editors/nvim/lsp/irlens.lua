local pickers = require("irlens.pickers")
local server = require("irlens.server")

--- By LSP's `MessageType`.
local LEVELS = { vim.log.levels.ERROR, vim.log.levels.WARN }

---@type table<string, fun(argument: irlens.Place)>
local own_commands = {
  ["irlens.debug"] = function(argument)
    require("irlens.dap").debug(argument --[[@as any]])
  end,
  ["irlens.pickTool"] = pickers.tool,
  ["irlens.passes.compare"] = pickers.two_pipelines,
  ["irlens.assembly.compare"] = pickers.two_targets,
  ["irlens.assembly.withSource"] = pickers.with_source,
  ["irlens.pickPasses"] = pickers.passes,
  ["irlens.pickCompileTarget"] = pickers.compile_target,
  ["irlens.pickArguments"] = pickers.arguments,
}

---@type table<string, fun(command: lsp.Command)>
local commands = {}
for name, run in pairs(own_commands) do
  commands[name] = function(command)
    run(command.arguments[1] --[[@as irlens.Place]])
  end
end

-- The lens and the action fill the quickfix list too.
commands["irlens.runTest"] = function(command)
  require("irlens.tests").run(vim.uri_to_bufnr(command.arguments[1].uri --[[@as string]]))
end

-- The choice is kept for the next server.
commands["irlens.setRunLine"] = function(command)
  server.execute(command.command, command.arguments[1] --[[@as irlens.Place]])
end

-- The server sends only the kinds of token that are listed.
local tokens = assert(vim.lsp.protocol.make_client_capabilities().textDocument.semanticTokens)
vim.list_extend(tokens.tokenTypes, { "label" })
vim.list_extend(tokens.tokenModifiers, { "instruction", "unused", "unreachable" })

---@type vim.lsp.Config
return {
  cmd = { server.executable(), "server" },
  filetypes = { "llvm", "mir" },
  root_markers = { "irlens.toml", ".git" },
  capabilities = {
    textDocument = { semanticTokens = tokens },
    workspace = { codeLens = { refreshSupport = true } },
    experimental = {
      irlens = { views = true, status = true, commands = vim.tbl_keys(own_commands) },
    },
  },
  commands = commands,
  handlers = {
    ["irlens/show"] = function(_, shown)
      local windows = require("irlens.windows")
      windows.in_turn(function()
        windows.show(server.without_nulls(shown))
      end)
    end,
    ["irlens/outdated"] = function(_, outdated)
      require("irlens.view").outdate(outdated.source)
    end,
    ["irlens/status"] = function(_, status)
      require("irlens.status").update(server.without_nulls(status))
    end,
    ["window/showMessage"] = function(_, shown)
      server.notify(shown.message, LEVELS[shown.type] or vim.log.levels.INFO)
    end,
    ["workspace/executeCommand"] = server.report,
    ["workspace/codeLens/refresh"] = require("irlens.decorations").refresh_lenses,
  },
}
