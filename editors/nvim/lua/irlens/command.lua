--- `:Irlens`: its subcommands and their completion.
local catalog = require("irlens.catalog")
local pickers = require("irlens.pickers")
local server = require("irlens.server")
local tests = require("irlens.tests")
local view = require("irlens.view")

local M = {}

---@class irlens.Subcommand
---@field run fun(place: irlens.Place, arguments: string[])
---@field complete? fun(place: irlens.Place, earlier: string[]): irlens.Entry[]

---@param command string
---@return irlens.Subcommand
local function plain(command)
  return {
    run = function(place)
      server.execute(command, place)
    end,
  }
end

---@param mode string
---@return irlens.Subcommand
local function passes(mode)
  return {
    run = function(place, arguments)
      if #arguments == 0 then
        return pickers.passes(place, mode)
      end
      server.execute("irlens.runPasses", place, { passes = table.concat(arguments), mode = mode })
    end,
    complete = catalog.passes,
  }
end

---@param place irlens.Place
---@param earlier string[]
---@return irlens.Entry[]
local function complete_target(place, earlier)
  earlier = vim.tbl_filter(function(word)
    return not word:find("^%-O")
  end, earlier)
  return #earlier == 0 and catalog.targets(place)
    or #earlier == 1 and catalog.cpus(place, earlier[1])
    or {}
end

---@param emit string
---@return irlens.Subcommand
local function compile(emit)
  return {
    run = function(place, arguments)
      local words, level = {}, nil
      for _, word in ipairs(arguments) do
        level = word:match("^%-O(.*)") or level
        words[#words + 1] = not word:find("^%-O") and word or nil
      end
      local target = { triple = words[1], cpu = words[2], features = words[3] }
      server.execute(
        "irlens.compile",
        place,
        vim.tbl_extend("force", target, { emit = emit, level = level })
      )
    end,
    complete = complete_target,
  }
end

---@param place irlens.Place
---@param arguments string[]
local function set_target(place, arguments)
  local function set(target)
    server.execute("irlens.setTarget", place, target)
  end
  if #arguments == 0 then
    pickers.target(place, set)
  elseif arguments[1] == "default" then
    set({})
  else
    set({ triple = arguments[1], cpu = arguments[2], features = arguments[3] })
  end
end

local RELEASES = { "default", "24", "23", "22", "21", "20", "19", "18", "17", "16", "15", "14" }

---@param place irlens.Place
---@param arguments string[]
local function set_release(place, arguments)
  ---@param release string?
  local function set(release)
    if release then
      local choice = release ~= "default" and { release = release } or {}
      server.execute("irlens.setRelease", place, choice)
    end
  end
  if #arguments == 0 then
    vim.ui.select(RELEASES, { prompt = "Release of LLVM that this file is for" }, set)
  else
    set(arguments[1])
  end
end

---@param place irlens.Place
---@param arguments string[]
local function set_run_line(place, arguments)
  ---@param line integer?
  local function set(line)
    server.execute("irlens.setRunLine", place, { runLine = line })
  end
  if #arguments == 0 then
    pickers.run_line(place, set)
  else
    set(arguments[1] ~= "default" and math.floor(tonumber(arguments[1]) or 0) or nil)
  end
end

---@param place irlens.Place
local function find_pass(place)
  local here = { uri = vim.api.nvim_buf_get_name(0) }
  if not view.source(0) then
    return server.execute("irlens.findInDump", place)
  end
  server.execute(
    "irlens.findPass",
    here,
    { line = vim.fn.line(".") - 1 },
    vim.uri_to_bufnr(place.uri)
  )
end

--- In the result of passes, proves those; elsewhere, the rewrite at the cursor.
---@param place irlens.Place
local function prove(place)
  if view.source(0) then
    local here = { uri = vim.api.nvim_buf_get_name(0) }
    server.execute("irlens.provePasses", here, nil, vim.uri_to_bufnr(place.uri))
  else
    server.execute("irlens.prove", place)
  end
end

--- A subcommand that takes two words, or else asks for them.
---@param command string
---@param argument fun(word: string): table
---@param ask fun(place: irlens.Place)
---@param complete fun(place: irlens.Place): irlens.Entry[]
---@return irlens.Subcommand
local function two(command, argument, ask, complete)
  return {
    run = function(place, arguments)
      if #arguments == 0 then
        ask(place)
      elseif #arguments == 2 then
        pickers.side_by_side(command, place, argument(arguments[1]), argument(arguments[2]))
      else
        server.notify("name two to compare, or none to pick them")
      end
    end,
    complete = complete,
  }
end

---@type table<string, irlens.Subcommand>
local subcommands = {
  tools = { run = pickers.tool },
  source = { run = pickers.with_source },
  upgrade = plain("irlens.upgrade"),
  pipelines = two("irlens.runPasses", function(word)
    return { passes = word }
  end, pickers.two_pipelines, catalog.passes),
  targets = two("irlens.compile", function(word)
    local triple, cpu = unpack(vim.split(word, ":"))
    return { triple = triple, cpu = cpu }
  end, pickers.two_targets, catalog.targets),
  opt = passes("preview"),
  diff = passes("diff"),
  apply = passes("apply"),
  steps = passes("steps"),
  remarks = passes("remarks"),
  blame = passes("blame"),
  prove = { run = prove },
  origin = { run = find_pass },
  compile = compile("asm"),
  object = compile("obj"),
  bitcode = compile("bitcode"),
  target = { run = set_target, complete = complete_target },
  release = {
    run = set_release,
    complete = function()
      return vim.tbl_map(function(name)
        return { name = name }
      end, RELEASES)
    end,
  },
  runline = { run = set_run_line },
  test = {
    run = function(place, arguments)
      tests.run(vim.uri_to_bufnr(place.uri), arguments[1])
    end,
    complete = tests.functions,
  },
  tests = {
    run = function(place, arguments)
      tests.run_all(vim.uri_to_bufnr(place.uri), arguments)
    end,
  },
  update = {
    run = function(place, arguments)
      server.execute("irlens.updateChecks", { uri = place.uri }, { ["function"] = arguments[1] })
    end,
    complete = tests.functions,
  },
  timeline = plain("irlens.showDump"),
  cancel = { run = server.cancel },
  run = {
    run = function(place, arguments)
      server.execute("irlens.run", place, { line = table.concat(arguments, " ") })
    end,
  },
  cfg = {
    run = function(place, arguments)
      server.execute("irlens.showCfg", place, { format = arguments[1] })
    end,
    complete = function()
      return { { name = "dot" }, { name = "mermaid" } }
    end,
  },
  pressure = plain("irlens.showPressure"),
  extract = plain("irlens.extractFunction"),
  reduce = {
    run = function(place, arguments)
      server.execute(
        "irlens.reduce",
        place,
        { keep = arguments[1] or "crash", passes = arguments[2] }
      )
    end,
    complete = function(place)
      local entries = { { name = "crash" } }
      for _, diagnostic in ipairs(vim.diagnostic.get(vim.uri_to_bufnr(place.uri))) do
        entries[#entries + 1] = diagnostic.code and { name = tostring(diagnostic.code) } or nil
      end
      return entries
    end,
  },
}

--- In a view, commands act on its source.
---@param whole_module boolean
---@return irlens.Place
local function current_place(whole_module)
  local source = view.source(0)
  local window = source and vim.fn.bufwinid(source) or 0
  local line = window ~= -1 and not whole_module and vim.api.nvim_win_get_cursor(window)[1]
  return {
    uri = vim.uri_from_bufnr(source or 0),
    position = line and { line = line - 1, character = 0 } or nil,
  }
end

---@return string[]
local function names()
  local all = vim.tbl_filter(function(name)
    return name ~= "apply" or vim.bo.modifiable
  end, vim.tbl_keys(subcommands))
  table.sort(all)
  return all
end

---@param words string[]
---@param bang boolean
function M.run(words, bang)
  local subcommand, place = subcommands[words[1]], current_place(bang)
  if not subcommand then
    server.notify(("there is no `%s`; try %s"):format(words[1], table.concat(names(), ", ")))
  elseif not server.client(vim.uri_to_bufnr(place.uri)) then
    server.notify("the server is not attached to this buffer; see :checkhealth irlens")
  else
    subcommand.run(place, vim.list_slice(words, 2))
  end
end

---@param line string The command line up to the cursor.
---@return string[]
function M.complete(line)
  local words = vim.split(line:match("Ir%a*!?%s+(.*)") or "", "%s+")
  -- In a pipeline, only the last pass is completed.
  local settled, typed = table.remove(words):match("^(.-)([^,(]*)$")
  local candidates = names()
  if #words > 0 then
    local complete = (subcommands[words[1]] or {}).complete
    candidates = vim.tbl_map(function(entry)
      return entry.name
    end, complete and complete(current_place(true), vim.list_slice(words, 2)) or {})
  end
  local matches, seen = {}, {}
  for _, name in ipairs(candidates) do
    if vim.startswith(name, typed) and not seen[name] then
      matches[#matches + 1], seen[name] = settled .. name, true
    end
  end
  return matches
end

return M
