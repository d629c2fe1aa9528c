local pickers = require("irlens.pickers")

---@type table<string, fun(argument: irlens.Place)>
local own_commands = {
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

---@type vim.lsp.Config
return {
  cmd = { require("irlens.server").executable(), "server" },
  filetypes = { "llvm" },
  root_markers = { "irlens.toml", ".git" },
  capabilities = {
    experimental = {
      irlens = { views = true, status = true, commands = vim.tbl_keys(own_commands) },
    },
  },
  commands = commands,
  handlers = {
    ["irlens/show"] = function(_, shown)
      require("irlens.windows").show(shown)
    end,
    ["irlens/status"] = function(_, status)
      require("irlens.status").update(status)
    end,
    ["workspace/executeCommand"] = require("irlens.server").report,
    ["workspace/codeLens/refresh"] = require("irlens.decorations").refresh_lenses,
  },
}
