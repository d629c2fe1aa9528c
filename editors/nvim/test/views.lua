--- Views stay in step with their source, and the tools are few to choose from.
local editor = require("editor")
local test, assert_equal, assert_match = editor.test, editor.assert_equal, editor.assert_match

---@param window integer
---@param pattern string
local function await_bar(window, pattern)
  editor.await("a window bar with " .. pattern, function()
    return vim.wo[window].winbar:find(pattern)
  end)
end

--- The text of each line of a buffer that has a highlight.
---@param buffer integer
---@param group string
---@return string
local function highlighted(buffer, group)
  local lines = {}
  for _, mark in ipairs(vim.api.nvim_buf_get_extmarks(buffer, -1, 0, -1, { details = true })) do
    if assert(mark[4]).line_hl_group == group then
      vim.list_extend(lines, vim.api.nvim_buf_get_lines(buffer, mark[2], mark[2] + 1, true))
    end
  end
  return table.concat(lines, "\n")
end

test("pressure and assembly have a window each, and follow the target through a restart", function()
  editor.open("spill.ll")
  vim.cmd("Irlens pressure")
  editor.window("at%s+most%s+%d+%s+of%s+16")
  vim.cmd("Irlens compile")
  editor.window("addps")
  editor.window("↓%d")
  vim.cmd("Irlens target x86_64 skylake-avx512")
  editor.window("at%s+most%s+%d+%s+of%s+32")
  editor.window("zmm")
  editor.restart()
  vim.cmd("%s/fadd/fsub/")
  editor.window("vsubps[^\n]*zmm")
  editor.window("of%s+32.*%%added =")
end)

test("the chart fits its window, and is linked to the IR both ways", function()
  editor.open("loop.ll", "%scaled")
  local source = vim.api.nvim_get_current_win()
  vim.cmd("Irlens pressure")
  local window, chart = editor.window("│")
  for line in vim.gsplit(editor.text(chart), "\n") do
    assert(vim.fn.strdisplaywidth(line) <= vim.api.nvim_win_get_width(window), line)
  end
  assert_match(highlighted(chart, "IrlensLinked"), "^18 .*%%scaled")
  vim.api.nvim_set_current_win(window)
  editor.go("%more")
  assert_equal(vim.api.nvim_win_get_cursor(source)[1], 25)
end)

test("views follow an edit and a rename, and say when the file is broken", function()
  editor.open("loop.ll", "%scaled")
  for command, pattern in pairs({
    cfg = "digraph",
    ["remarks loop-vectorize"] = "; %^",
    compile = "\tret",
  }) do
    vim.cmd("Irlens " .. command)
    editor.window(pattern)
  end
  vim.cmd("%s/@checksum/@total/ | %s/%wide, 8/%wide, 777/")
  editor.window('digraph "@total".*777')
  editor.window("@total%(.*; %^.*777")
  local window, assembly = editor.window("total:.*777")
  assert_match(vim.api.nvim_buf_get_name(assembly), "/total%.s$")
  vim.cmd("%s/%wide, 777/%wide,/")
  await_bar(window, "Out of date: .*line %d+")
  vim.cmd("%s/%wide,$/%wide, 999/")
  editor.window("total:.*999")
  await_bar(window, "^$")
end)

test("after random edits and switches, each view equals a fresh one", function()
  local commands = { "compile", "pressure", "opt instcombine", "cfg" }
  local function open_all()
    for index, command in ipairs(commands) do
      vim.cmd("Irlens " .. command)
      editor.await(command, function()
        return #vim.api.nvim_tabpage_list_wins(0) > index
      end)
    end
  end
  local function texts()
    return vim.tbl_map(function(window)
      return editor.text(vim.api.nvim_win_get_buf(window))
    end, vim.api.nvim_tabpage_list_wins(0))
  end
  editor.open("loop.ll", "%scaled")
  open_all()
  math.randomseed(22)
  for step = 1, 30 do
    local changes = {
      ("%%s/%%wide, .*/%%wide, %d/"):format(step),
      ("4,$s/define i32 @\\zs\\w*\\ze(ptr/name%d/"):format(step),
      "Irlens target " .. ({ "aarch64", "riscv64", "default" })[math.random(3)],
      "Irlens release " .. math.random(20, 22),
      "2put =''",
    }
    vim.cmd(changes[math.random(#changes)])
    vim.wait(math.random(0, 2) * 150)
  end
  editor.idle()
  editor.await("no view behind", function()
    return vim.iter(vim.api.nvim_tabpage_list_wins(0)):all(function(window)
      return vim.wo[window].winbar == ""
    end)
  end)
  local followed = texts()
  vim.cmd("only")
  editor.go("%scaled")
  open_all()
  assert_equal(followed, texts())
end)

test("source, IR and assembly are linked by colour and by cursor", function()
  vim.fn.writefile({}, "irlens.toml")
  editor.open("blend.ll", "%old")
  local ir = vim.api.nvim_get_current_buf()
  vim.cmd("Irlens source")
  local window, source = editor.window("int blend")
  local _, assembly = editor.window("\timul")
  for buffer, pattern in pairs({ [source] = "%* weight", [ir] = "= mul", [assembly] = "imul" }) do
    assert_match(highlighted(buffer, "IrlensBand3"), pattern)
  end
  vim.api.nvim_set_current_win(window)
  editor.go("int rounded")
  assert_match(highlighted(ir, "IrlensLinked"), "^  %%half[^\n]*\n  %%rounded[^\n]*$")
  assert_match(highlighted(assembly, "IrlensLinked"), "sar")
end)

test("steps are walked through, follow edits, and ignore renumbering", function()
  editor.open("numbered.ll", "%3")
  local source = vim.api.nvim_get_current_buf()
  vim.cmd("Irlens steps instsimplify,instcombine")
  editor.window("1%. instsimplify")
  local window = editor.window("add i32 %%0, 0")
  assert_match(editor.text(vim.api.nvim_win_get_buf(window)), "%%3 = xor i32 %%2, 5")
  vim.api.nvim_buf_set_lines(source, 3, 4, true, { "  %4 = mul i32 %3, 4" })
  editor.window("2%. instcombine")
  vim.cmd("normal ]]")
  await_bar(window, "Before 2%. instcombine")
  editor.window("shl")
end)

test("two targets and two pipelines stand side by side", function()
  editor.open("loop.ll", "%scaled")
  for _, case in ipairs({
    { "targets aarch64 riscv64", "// aarch64", "# riscv64" },
    { "pipelines instcombine simplifycfg", "= shl", "= select" },
  }) do
    vim.cmd("silent only | Irlens " .. case[1])
    local left = vim.fn.win_screenpos((editor.window(case[2])))
    local right = vim.fn.win_screenpos((editor.window(case[3])))
    assert(left[1] == right[1] and left[2] < right[2], vim.inspect({ left, right }))
  end
end)

test("a lens shows though the screen is drawn between two lists of lenses", function()
  editor.open("loop.ll")
  editor.lens("no spills")
  editor.idle()
  local drawing = vim.api.nvim_create_autocmd("LspRequest", {
    callback = vim.schedule_wrap(function()
      vim.cmd.redraw()
    end),
  })
  -- LLVM's answer is cached by now, so that no refresh comes to the rescue.
  for _ = 1, 10 do
    vim.cmd.bwipeout()
    editor.open("loop.ll")
    editor.lens("no spills")
  end
  vim.api.nvim_del_autocmd(drawing)
end)

test("the light bulb is short, and its last entry leads to every tool", function()
  editor.open("loop.ll", "%added")
  editor.lens("general, no spills · Tools…")
  local offers = editor.choose("Tools…", "register pressure")
  vim.lsp.buf.code_action()
  editor.window("│")
  assert(#offers[1] <= 5 and #offers[2] > 15, vim.inspect(offers))
end)

test(
  "a merge and a trip count are hinted in a few words, and messages have no backticks",
  function()
    for name, hint in pairs({
      fields = "merge: 8 → 2 accesses",
      stride = "trips depend on %first",
    }) do
      editor.open(name .. ".ll")
      editor.await(hint, function()
        return vim.inspect(vim.lsp.inlay_hint.get({ bufnr = 0 })):find(hint, 1, true)
      end)
    end
    editor.open("broken.ll")
    assert_match(editor.diagnostic("undefined-name").message, "^[^`]*‘%%cuont’[^`]*$")
  end
)

test("a string with spaces is one argument, and old IR is upgraded", function()
  editor.open("greet.ll", "%length")
  vim.cmd('Irlens run "two  words"')
  editor.notice("returned 10")
  editor.open("typed.ll")
  vim.cmd("Irlens upgrade")
  editor.window("load i32, ptr %%p")
end)

test("a name that looks like an expression stays text in a window bar", function()
  editor.open("markup.ll", "mul")
  vim.cmd("Irlens diff instcombine")
  local window = editor.window("= shl")
  local bar = vim.api.nvim_eval_statusline(vim.wo[window].winbar, { maxwidth = 200 })
  assert_match(bar.str, "%%{1%+1}")
end)

test("a large file gets its lenses where it is scrolled to", function()
  local lines = {}
  for index = 1, 4000 do
    vim.list_extend(lines, { "; " .. ("-"):rep(260), ("define void @f%d() {"):format(index) })
    vim.list_extend(lines, { "  ret void", "}" })
  end
  vim.fn.writefile(lines, "large.ll")
  editor.open("large.ll", "@f3000(")
  vim.cmd("redraw | doautocmd WinScrolled")
  local params = { textDocument = vim.lsp.util.make_text_document_params() }
  editor.await("the lenses around the cursor", function()
    local _, answer =
      next(assert(vim.lsp.buf_request_sync(0, "textDocument/codeLens", params, 60000)))
    local lenses = assert(answer).result
    return #lenses < 300 and lenses[1].range.start.line > 11000
  end)
end)

test("a beginner's mistakes, and pasted text, are fixed from the light bulb", function()
  for _, case in ipairs({
    { "beginner.ll", "int", "is ‘i32’", "add i32 %%a, 1" },
    { "beginner.ll", "br %next", "label %next", "br label %%next" },
    { "beginner.ll", "ret %sum", "i32 %sum", "ret i32 %%sum" },
    { "beginner.ll", "i64 %wide\\n", "trunc", "ret i32 %%wide.trunc" },
    { "fenced.ll", "```", "Remove the fence", "^define[^`]*$" },
  }) do
    vim.bo.modified = false
    editor.open(case[1], case[2])
    editor.choose(case[3])
    vim.lsp.buf.code_action()
    editor.window(case[4])
  end
end)
