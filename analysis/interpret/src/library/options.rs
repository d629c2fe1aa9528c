//! `getopt`, which moves the operands behind the options as glibc's does.

use std::ops::Range;

use super::builtin::Table;
use super::{Effect, Library};
use crate::fault::Fallible;
use crate::memory::ObjectKind;
use crate::value::Pointer;

pub(super) const FUNCTIONS: Table = &[
    ("getopt", "i:ipp", |it| it.next_option(true)),
    ("__posix_getopt", "i:ipp", |it| it.next_option(false)),
];

/// How far `getopt` has read, beyond what `optind` says.
#[derive(Clone, Default)]
pub(super) struct Scan {
    /// The next letter in a word of several options.
    letters: Option<Pointer>,
    /// The operands that have been passed over.
    operands: Range<u64>,
}

/// What stands at `optind`, once the operands before it are dealt with.
enum Word {
    Options(Pointer),
    Operand(Pointer),
    End,
}

impl Library<'_> {
    /// One of `getopt`'s variables, which the program need not declare.
    pub(super) fn option_variable(&mut self, name: &str) -> Fallible<Pointer> {
        let size = if name == "optarg" { self.memory.word_size() } else { self.int_size() };
        let first = match name {
            "optind" | "opterr" => 1,
            "optopt" => b'?'.into(),
            _ => 0,
        };
        if let Some(&known) = self.state.statics.get(name.as_bytes()) {
            return Ok(known);
        }
        let symbol = self.program.named(name);
        let variable = match symbol.and_then(|symbol| self.program.address(symbol)) {
            Some(variable) => variable,
            None => self.own_object(name.as_bytes(), (ObjectKind::Given, size), |_, _| Ok(()))?,
        };
        if !symbol.is_some_and(|symbol| self.program.is_defined(symbol)) {
            self.memory.set_integer(variable, size, first);
        }
        self.state.statics.insert(name.into(), variable);
        Ok(variable)
    }

    fn next_option(&mut self, may_reorder: bool) -> Fallible<Effect> {
        let (optind, optarg) = (self.option_variable("optind")?, self.option_variable("optarg")?);
        let mut index = self.memory.read_integer(optind, self.int_size())?;
        if index == 0 {
            (index, self.state.options) = (1, Scan::default());
        }
        let known = self.string(2)?;
        let (order, known) = match &known[..] {
            [order @ (b'+' | b'-'), known @ ..] => (Some(*order), known),
            known => ((!may_reorder).then_some(b'+'), known),
        };
        let word = match self.state.options.letters.take() {
            Some(letters) => Word::Options(letters),
            None => self.next_word(&mut index, order.is_none())?,
        };
        let (result, argument) = match word {
            Word::Options(letters) => self.read_option(letters, known, &mut index)?,
            Word::Operand(operand) if order == Some(b'-') => {
                index += 1;
                (1, operand)
            }
            Word::Operand(_) | Word::End => (-1, Pointer::NULL),
        };
        self.memory.write_integer(optind, self.int_size(), index)?;
        self.memory.write_pointer(optarg, argument)?;
        self.number(result)
    }

    fn next_word(&mut self, index: &mut u64, skips_operands: bool) -> Fallible<Word> {
        self.move_operands(*index)?;
        while *index < self.unsigned(0) {
            let word = self.word(*index)?;
            match self.memory.string(word)? {
                b"--" => {
                    self.move_operands(*index + 1)?;
                    break;
                }
                [b'-', _, ..] => return Ok(Word::Options(word.offset(1))),
                _ if !skips_operands => return Ok(Word::Operand(word)),
                _ => *index += 1,
            }
            self.state.options.operands.end = *index;
        }
        *index = std::mem::take(&mut self.state.options.operands).start;
        Ok(Word::End)
    }

    /// Moves the operands that were passed over to just before `index`.
    fn move_operands(&mut self, index: u64) -> Fallible<()> {
        let Range { start, end } = self.state.options.operands;
        // The program may have set `optind` back.
        let (start, count) = (start.min(index), end.min(index) - start.min(index));
        if count > 0 {
            let mut words = (start..index).map(|it| self.word(it)).collect::<Fallible<Vec<_>>>()?;
            words.rotate_left(count as usize);
            for (position, word) in (start..).zip(words) {
                self.memory.write_pointer(self.word_slot(position), word)?;
            }
        }
        self.state.options.operands = index - count..index;
        Ok(())
    }

    /// What `getopt` returns for the first of `letters`, and that option's argument.
    fn read_option(
        &mut self,
        letters: Pointer,
        known: &[u8],
        index: &mut u64,
    ) -> Fallible<(i32, Pointer)> {
        let (letter, rest) = (self.memory.read(letters, 1)?[0], letters.offset(1));
        let is_last = self.memory.read(rest, 1)? == [0];
        let position = known.iter().position(|&it| it == letter && !b":;".contains(&it));
        let colons =
            position.map(|at| known[at + 1..].iter().take_while(|&&it| it == b':').count());
        if is_last || colons > Some(0) {
            *index += 1;
        } else {
            self.state.options.letters = Some(rest);
        }
        let is_quiet = known.starts_with(b":");
        let (result, problem) = match colons {
            Some(1..) if !is_last => return Ok((letter.into(), rest)),
            Some(1) if *index < self.unsigned(0) => {
                *index += 1;
                return Ok((letter.into(), self.word(*index - 1)?));
            }
            Some(1) => (if is_quiet { b':' } else { b'?' }, "option requires an argument"),
            Some(_) => return Ok((letter.into(), Pointer::NULL)),
            None => (b'?', "invalid option"),
        };
        self.reject_option(letter, problem, is_quiet).map(|()| (result.into(), Pointer::NULL))
    }

    fn reject_option(&mut self, letter: u8, problem: &str, is_quiet: bool) -> Fallible<()> {
        let (optopt, opterr) = (self.option_variable("optopt")?, self.option_variable("opterr")?);
        self.memory.write_integer(optopt, self.int_size(), letter.into())?;
        if !is_quiet && self.memory.read_integer(opterr, self.int_size())? != 0 {
            let (program, stream) = (self.word(0)?, self.stream_or_standard(None, 2)?);
            let program = self.memory.string(program)?;
            let line = [program, b": ", problem.as_bytes(), b" -- '", &[letter], b"'\n"].concat();
            self.put(stream, &line)?;
        }
        Ok(())
    }

    fn word_slot(&self, index: u64) -> Pointer {
        self.pointer(1).offset(index * self.memory.word_size())
    }

    fn word(&mut self, index: u64) -> Fallible<Pointer> {
        self.memory.read_pointer(self.word_slot(index))
    }
}
