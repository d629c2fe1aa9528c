local editor = require("editor")

local test, assert_equal, assert_match = editor.test, editor.assert_equal, editor.assert_match

--- Hovers twice, so that the second has nothing pending.
---@param place string
---@param pattern string
local function assert_hover(place, pattern)
  editor.go(place)
  vim.lsp.buf_request_sync(0, "textDocument/hover", vim.lsp.util.make_position_params(0, "utf-8"))
  editor.idle()
  vim.lsp.buf.hover()
  vim.api.nvim_win_close(editor.window(pattern), true)
end

---@param window integer
---@return string
local function cursor_line(window)
  return vim.api.nvim_win_call(window, vim.api.nvim_get_current_line)
end

test("IR is detected, and flex is left alone", function()
  vim.fn.writefile({ "/* A scanner. */", "%option noyywrap", "%%", "[a-z]+ ECHO;" }, "scanner.ll")
  vim.fn.writefile({ "%option = type { i32 }" }, "option.ll")
  for name, filetype in pairs({ broken = "llvm", option = "llvm", new = "llvm", scanner = "lex" }) do
    vim.cmd.edit(name .. ".ll")
    assert_equal(vim.bo.filetype, filetype)
  end
end)

--- LLVM's own script comes only with its source. IRLENS_LLVM_UTILS makes the tests use that.
local UPDATE_SCRIPT = {
  "import pathlib, sys",
  "test = pathlib.Path(sys.argv[1])",
  'test.write_text(test.read_text().replace("%x, 3", "%x, 4"))',
}

test("an edited test fails on its line, and passes once its checks are updated", function()
  vim.fn.mkdir("utils/UpdateTestChecks", "p")
  vim.fn.writefile(UPDATE_SCRIPT, "utils/update_test_checks.py")
  editor.open("scale.ll")
  local source = vim.api.nvim_get_current_buf()
  vim.cmd("%s/%x, 8/%x, 16/")
  vim.cmd("Irlens test")
  local failure = editor.await("a failure", function()
    return vim.fn.getqflist()[1]
  end)
  assert_equal(failure.lnum, 6)
  assert_match(failure.text, "but the output has ‘%%scaled = shl i32 %%x, 4’")
  assert_equal(editor.diagnostic("test-failure").lnum, 5)
  editor.choose("Apply")
  vim.cmd("Irlens update")
  editor.await("new checks", function()
    return editor.text(source):find("CHECK%-NEXT:[^\n]*, 4")
  end)
  assert(vim.wo.diff)
  vim.cmd("tabclose | Irlens test")
  editor.notice("The test passes")
  editor.await("an empty list", function()
    return #vim.fn.getqflist() == 0
  end)
end)

test("the assembly follows the chosen RUN line", function()
  editor.open("scale.ll")
  editor.choose("riscv64")
  vim.cmd("Irlens runline")
  editor.await("the status", function()
    return require("irlens").status():find("RUN 2, riscv64")
  end)
  vim.cmd("Irlens compile")
  editor.window("slliw")
end)

test("machine IR gets colours and errors, and a dump its timeline", function()
  editor.open("copy.mir", "CPY")
  assert_equal(editor.diagnostic("machine-ir").lnum, 5)
  assert_equal(vim.fn.synIDattr(vim.fn.synID(6, 12, 1), "name"), "mirOpcode")
  editor.open("passes.ll", "shl")
  vim.cmd("Irlens origin")
  editor.notice("InstCombinePass on scale made")
  vim.cmd("Irlens timeline")
  editor.window("2: InstCombinePass")
end)

test("a diagnostic shows, and its quick fix clears it", function()
  editor.open("broken.ll", "%cuont")
  assert_equal(editor.diagnostic("undefined-name").lnum, 2)
  editor.choose("%count")
  vim.lsp.buf.code_action()
  editor.window("add i32 %%count, 1")
  editor.await("no diagnostics", function()
    return #vim.diagnostic.get(0) == 0
  end)
end)

test("LLVM's finding and ours show once each, and go with their text", function()
  vim.fn.writefile({ "@g = common global i32 1" }, "late.ll")
  editor.open("late.ll", "@g")
  for _, step in ipairs({
    { "@g = common global i32 1", { "llvm-verifier" } },
    { "@g = global ptr @missing", { "undefined-name" } },
    { "@g = global i32 1", {} },
  }) do
    vim.fn.setline(1, step[1])
    editor.await(vim.inspect(step[2]), function()
      local codes = vim.tbl_map(function(diagnostic)
        return diagnostic.code
      end, vim.diagnostic.get(0))
      return vim.deep_equal(codes, step[2])
    end)
  end
end)

test("the server's own kinds of token are agreed on", function()
  editor.open("loop.ll")
  local server = vim.lsp.get_clients({ bufnr = 0 })[1].server_capabilities
  local legend = assert(server).semanticTokensProvider.legend
  assert(vim.list_contains(legend.tokenTypes, "label"))
  assert(vim.list_contains(legend.tokenModifiers, "unreachable"))
end)

test("hover reads known bits and a trip count", function()
  editor.open("loop.ll")
  assert_hover("%scaled", "Known bits.*%?1000`")
  assert_hover("loop:", "Trip count[^\n]*1000")
end)

test("inlay hints are on", function()
  editor.open("loop.ll")
  editor.await("a trip count", function()
    return vim.inspect(vim.lsp.inlay_hint.get({ bufnr = 0 })):find("1000 trips")
  end)
end)

test("a spill is a warning until a roomier CPU is picked", function()
  editor.open("spill.ll")
  assert_equal(editor.diagnostic("spill-pressure").severity, vim.diagnostic.severity.WARN)
  vim.cmd("Irlens pressure")
  editor.window("spill")
  vim.fn.append("$", "; Lenses must still follow after an edit.")
  vim.api.nvim_exec_autocmds("TextChanged", { buffer = 0 })
  editor.idle()
  editor.lens("%d+ spills")
  editor.choose("x86_64", "skylake-avx512")
  vim.cmd("Irlens target")
  editor.await("the new target", function()
    return require("irlens").status():find("skylake%-avx512$")
  end)
  editor.await("no warning", function()
    return #vim.diagnostic.get(0, { severity = vim.diagnostic.severity.WARN }) == 0
  end)
  editor.lens("no spills")
end)

test("the status shows a file's release, and a command chooses another", function()
  editor.open("newer.ll")
  assert_equal(editor.diagnostic("new-syntax").severity, vim.diagnostic.severity.WARN)
  assert_equal(require("irlens").status():sub(1, 7), "LLVM 23")
  vim.cmd("Irlens release 19")
  editor.await("an error for the chosen release", function()
    return require("irlens").status():find("^LLVM 19")
      and #vim.diagnostic.get(0, { severity = vim.diagnostic.severity.ERROR }) == 1
  end)
end)

test("a coalescing fix merges accesses", function()
  editor.open("fields.ll")
  local hint = editor.diagnostic("coalesce-")
  vim.fn.cursor(hint.lnum + 1, hint.col + 1)
  editor.choose("")
  vim.lsp.buf.code_action({ context = { only = { "quickfix" }, diagnostics = {} } })
  editor.await("one load", function()
    return select(2, editor.text(0):gsub("= load", "")) == 1
  end)
end)

test("a pass shows its result, a diff, and applies", function()
  editor.open("loop.ll", "%scaled")
  vim.cmd("Irlens opt instcombine")
  local _, result = editor.window("%%scaled = shl")
  assert_equal({ vim.bo[result].filetype, vim.bo[result].modifiable }, { "llvm", false })
  assert_equal(vim.lsp.get_clients({ bufnr = result }), {})

  editor.choose("instcombine")
  vim.cmd("Irlens diff")
  editor.await("a diff", function()
    return vim.wo.diff
  end)
  assert(
    vim.wo[editor.window("%%scaled = mul")].diff and vim.wo[editor.window("%%scaled = shl")].diff
  )
  vim.cmd("normal q")

  vim.cmd("Irlens apply instcombine")
  editor.await("the edit", function()
    return editor.text(0):find("; Adds up.*%%scaled = shl")
  end)
end)

test("a pipeline's steps are a list of diffs", function()
  editor.open("loop.ll", "%scaled")
  vim.cmd("Irlens steps instcombine,simplifycfg")
  editor.window("1%. instcombine.*\n.*2%. simplifycfg")
  assert(vim.wo[editor.window("%%scaled = mul")].diff)
  editor.go("2. ")
  assert(vim.wo[editor.window("select i1")].diff)
end)

test("assembly opens beside its source, with linked cursors, and follows edits", function()
  editor.open("loop.ll", "%product")
  local source = vim.api.nvim_get_current_win()
  vim.cmd("Irlens compile")
  local window, assembly = editor.window("\tlea")
  assert_equal(vim.api.nvim_get_current_win(), source)
  editor.go("%product")
  assert_match(cursor_line(window), "lea")
  assert_match(editor.decorations(assembly), "IrlensLinked")
  vim.api.nvim_set_current_win(window)
  editor.go("ret")
  assert_match(cursor_line(source), "ret i32 %%product")
  vim.api.nvim_set_current_win(source)
  vim.cmd("%s/%n, 3/%n, 12345/")
  editor.window("imul.*12345")
end)

test("assembly is for any target, and marks spills", function()
  editor.open("spill.ll")
  vim.cmd("Irlens compile")
  assert_match(editor.decorations(select(2, editor.window("\tret"))), "IrlensSpill")
  vim.cmd("Irlens! compile aarch64 -O1")
  editor.window("\tstp")
  assert_equal(#vim.api.nvim_tabpage_list_wins(0), 2)
end)

test("remarks, blame and origin say what passes did", function()
  editor.open("loop.ll", "%scaled")
  vim.cmd("Irlens remarks default<O2>")
  editor.window("; .*vectoriz")
  vim.cmd("Irlens blame instcombine")
  editor.window("shl[^\n]*; [^\n]*[Ii]nst[Cc]ombine")
  vim.cmd("Irlens opt instcombine")
  vim.api.nvim_set_current_win((editor.window("shl[^\n;]*\n")))
  editor.go("shl")
  vim.cmd("Irlens origin")
  editor.notice("made this instruction")
end)

test("a function is extracted, drawn and reduced", function()
  editor.open("loop.ll", "%product")
  vim.cmd("Irlens extract")
  editor.window("^[^@]*define i32 @triple[^@]*$")
  vim.cmd("Irlens cfg mermaid")
  editor.window("flowchart")
  editor.open("divide.ll")
  vim.cmd("Irlens reduce division-by-zero")
  editor.window("udiv i32 0, 0")
end)

test("an object file and bitcode are written beside the source", function()
  editor.open("loop.ll")
  for command, file in pairs({ object = { "loop.o", "^\127ELF" }, bitcode = { "loop.bc", "^BC" } }) do
    vim.cmd("Irlens! " .. command)
    editor.notice("Wrote .*" .. file[1])
    assert_match(vim.fn.readblob(file[1]), file[2])
  end
end)

test("a function runs", function()
  editor.open("loop.ll", "%product")
  vim.cmd("Irlens run 14")
  editor.notice("returned 42")
end)

test("subcommands, passes, targets and CPUs complete", function()
  editor.open("loop.ll")
  for line, expected in pairs({
    ["Irlens comp"] = "compile",
    ["Irlens! diff sroa,instcomb"] = "sroa,instcombine",
    ["Irlens target x86_64 skyl"] = "skylake",
  }) do
    assert(vim.list_contains(vim.fn.getcompletion(line, "cmdline"), expected), line)
  end
  assert_match(table.concat(vim.fn.getcompletion("Irlens compile -O1 risc", "cmdline")), "riscv64")
end)

test("mistakes get a clear message", function()
  vim.cmd("Irlens compile")
  editor.notice("not attached")
  editor.open("loop.ll")
  vim.cmd("Irlens nonsense")
  editor.notice("there is no `nonsense`")
  vim.cmd("Irlens opt instcombin")
  editor.notice("instcombine")
end)

test("bitcode opens as read-only IR, and is never overwritten", function()
  assert_equal(vim.system({ "llvm-as-22", "loop.ll", "-o", "loop.bc" }):wait().code, 0)
  local bitcode = vim.fn.readblob("loop.bc")
  editor.open("loop.bc", "@checksum")
  assert_equal({ vim.bo.filetype, vim.bo.modifiable }, { "llvm", false })
  assert_hover("%scaled", "Known bits")
  assert_equal(vim.fn.getcompletion("Irlens app", "cmdline"), {})
  vim.cmd("Irlens apply instcombine")
  editor.notice("read%-only")
  vim.cmd("write! | write copy.ll")
  editor.notice("view of bitcode")
  assert_equal(vim.fn.readblob("loop.bc"), bitcode)
  assert_match(vim.fn.readblob("copy.ll"), "define i32 @checksum")
end)

test("the health check finds the server and LLVM, or says what to do", function()
  vim.cmd("silent checkhealth irlens")
  editor.window("OK irlens %d.*OK LLVM answers")
  local command = vim.lsp.config.irlens.cmd
  vim.lsp.config("irlens", { cmd = { "no-such-irlens" } })
  vim.cmd("silent checkhealth irlens")
  vim.lsp.config("irlens", { cmd = command })
  editor.window("ERROR `no%-such%-irlens` was not found")
end)

test("the help names every subcommand", function()
  local help = vim.fn.readblob(vim.api.nvim_get_runtime_file("doc/irlens.txt", false)[1])
  for _, name in ipairs(vim.fn.getcompletion("Irlens ", "cmdline")) do
    assert_match(help, "%*:Irlens%-" .. name .. "%*")
  end
end)
