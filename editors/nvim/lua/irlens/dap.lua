--- Debugging, through nvim-dap.
local M = {}

---@class irlens.DebugTarget
---@field uri string
---@field function? string
---@field parameters? string[] A label for each, such as `i32 %x`.
---@field args? string[] The arguments, where they are known already.

--- Adds the buffer's text if it is newer than the file. nvim-dap calls this after it has expanded
--- its variables, so nothing in the text is taken for one.
---@param configuration table
---@param start fun(configuration: table)
local function add_unsaved_text(configuration, start)
  local text
  for _, buffer in ipairs(vim.api.nvim_list_bufs()) do
    if vim.bo[buffer].modified and vim.api.nvim_buf_get_name(buffer) == configuration.program then
      text = table.concat(vim.api.nvim_buf_get_lines(buffer, 0, -1, true), "\n") .. "\n"
    end
  end
  start(vim.tbl_extend("keep", configuration, { text = text }))
end

--- Registers the adapter and a configuration, unless the user has. Without nvim-dap it does nothing.
---@param executable fun(): string
function M.setup(executable)
  M.executable = executable
  local is_installed, dap = pcall(require, "dap")
  if not is_installed then
    return
  end
  dap.adapters.irlens = dap.adapters.irlens
    or function(start)
      start({
        type = "executable",
        command = executable(),
        args = { "debug" },
        enrich_config = add_unsaved_text,
      })
    end
  dap.configurations.llvm = dap.configurations.llvm
    or { { type = "irlens", request = "launch", name = "Debug @main", program = "${file}" } }
end

--- Asks for each argument that `args` still lacks, and then goes on.
---@param parameters string[]
---@param args string[]
---@param done fun()
local function ask(parameters, args, done)
  local parameter = parameters[#args + 1]
  if not parameter then
    return done()
  end
  vim.ui.input({ prompt = parameter .. " = " }, function(value)
    if value then
      table.insert(args, value)
      ask(parameters, args, done)
    end
  end)
end

--- Debugs a function from its first instruction.
---@param target irlens.DebugTarget
function M.debug(target)
  local is_installed, dap = pcall(require, "dap")
  if not is_installed then
    return vim.notify("irlens: debugging needs the plugin nvim-dap", vim.log.levels.ERROR)
  end
  -- nvim-dap may have been loaded since.
  M.setup(M.executable)
  local name, args = target["function"] or "@main", target.args or {}
  ask(target.parameters or {}, args, function()
    dap.run({
      type = "irlens",
      request = "launch",
      name = "Debug " .. name,
      program = vim.uri_to_fname(target.uri),
      ["function"] = name,
      args = args,
      stopOnEntry = true,
    })
  end)
end

return M
