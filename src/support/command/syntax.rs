//! Reads as much of a shell line's structure as says what becomes of each command's exit code.
//! The shell still runs the line, so words are not expanded, and errors are left to it.

use std::ops::Range;

/// Words that end a list of commands.
const CLOSING_WORDS: [&str; 8] = ["then", "elif", "else", "fi", "do", "done", "esac", "}"];
/// No line that a person writes is nested so deeply.
const DEEPEST: usize = 50;

pub type List = Vec<Pipeline>;

/// Commands that are joined by `|`.
pub struct Pipeline {
    pub span: Range<usize>,
    /// The pipeline starts with `!`.
    pub is_negated: bool,
    pub members: Vec<Member>,
    pub followed_by: Separator,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Separator {
    And,
    Or,
    Background,
    /// `;`, a line end, or the end of the list.
    Sequence,
}

/// One command of a pipeline.
#[derive(Default)]
pub struct Member {
    /// With the command's redirections.
    pub span: Range<usize>,
    /// Of a simple command: its name and arguments, as they are written.
    pub words: Vec<String>,
    pub lists: Vec<InnerList>,
}

pub struct InnerList {
    pub role: Role,
    pub list: List,
}

/// The part that a list plays in the command around it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    /// In brackets, or a branch of `if` or `case`.
    Body,
    LoopBody,
    Condition,
    FunctionBody,
    /// As in `$(…)`.
    Substitution,
}

/// `None` for a line that is not understood.
pub fn parse(line: &str) -> Option<List> {
    let mut parser = Parser { line, at: 0, depth: 0, here_document_ends: Vec::new() };
    let list = parser.list()?;
    parser.rest().is_empty().then_some(list)
}

struct Parser<'a> {
    line: &'a str,
    at: usize,
    depth: usize,
    /// The closing words of the here-documents that start after the next line end.
    here_document_ends: Vec<String>,
}

impl<'a> Parser<'a> {
    fn rest(&self) -> &'a str {
        &self.line[self.at..]
    }

    fn eat(&mut self, sign: &str) -> bool {
        let is_there = self.rest().starts_with(sign);
        if is_there {
            self.at += sign.len();
        }
        is_there
    }

    fn next_character(&mut self) -> Option<char> {
        let next = self.rest().chars().next()?;
        self.at += next.len_utf8();
        Some(next)
    }

    fn skip_past(&mut self, end: &str) -> Option<()> {
        self.at += self.rest().find(end)? + end.len();
        Some(())
    }

    /// Passes spaces and a comment, but no line end.
    fn skip_blanks(&mut self) {
        while self.eat(" ") || self.eat("\t") || self.eat("\\\n") {}
        if self.rest().starts_with('#') {
            self.at += self.rest().find('\n').unwrap_or(self.rest().len());
        }
    }

    /// Passes blank lines and here-documents too.
    fn skip_lines(&mut self) {
        self.skip_blanks();
        while self.eat("\n") {
            for end in std::mem::take(&mut self.here_document_ends) {
                for text in self.rest().split_inclusive('\n') {
                    self.at += text.len();
                    if text.trim() == end {
                        break;
                    }
                }
            }
            self.skip_blanks();
        }
    }

    fn is_at_word(&self) -> bool {
        self.rest().starts_with(|c| !ends_word(c))
    }

    /// The next word, as far as needed to tell a keyword.
    fn peek_word(&self) -> &'a str {
        self.rest().split(ends_word).next().unwrap_or_default()
    }

    fn eat_keyword(&mut self, keyword: &str) -> bool {
        self.skip_blanks();
        self.peek_word() == keyword && self.eat(keyword)
    }

    fn expect_keyword(&mut self, keyword: &str) -> Option<()> {
        self.skip_lines();
        self.eat_keyword(keyword).then_some(())
    }

    fn list(&mut self) -> Option<List> {
        self.depth += 1;
        if self.depth > DEEPEST {
            return None;
        }
        let mut list = Vec::new();
        loop {
            self.skip_lines();
            let rest = self.rest();
            let is_closed = rest.starts_with(')') || rest.starts_with(";;");
            if rest.is_empty() || is_closed || CLOSING_WORDS.contains(&self.peek_word()) {
                self.depth -= 1;
                return Some(list);
            }
            list.push(self.pipeline()?);
        }
    }

    fn pipeline(&mut self) -> Option<Pipeline> {
        let start = self.at;
        let is_negated = self.eat_keyword("!");
        let mut members = vec![self.member()?];
        while !self.rest().starts_with("||") && (self.eat("|&") || self.eat("|")) {
            self.skip_lines();
            members.push(self.member()?);
        }
        let span = start..self.at;
        Some(Pipeline { span, is_negated, members, followed_by: self.separator() })
    }

    fn separator(&mut self) -> Separator {
        if self.eat("&&") {
            return Separator::And;
        }
        if self.eat("||") {
            return Separator::Or;
        }
        if self.eat("&") {
            return Separator::Background;
        }
        if !self.rest().starts_with(";;") {
            self.eat(";");
        }
        Separator::Sequence
    }

    fn member(&mut self) -> Option<Member> {
        self.skip_blanks();
        let start = self.at;
        // `time` is a program in some shells, and so has to stay with what it times.
        if self.eat_keyword("time") {
            self.eat_keyword("-p");
            self.skip_blanks();
        }
        let mut member = Member::default();
        let is_compound = self.compound(&mut member)?;
        let mut end = self.at;
        loop {
            self.skip_blanks();
            if self.starts_redirection() {
                self.redirection(&mut member)?;
            } else if !is_compound && member.words.len() == 1 && self.eat("()") {
                self.skip_lines();
                let lists = self.member()?.lists.into_iter();
                let as_body = |inner| InnerList { role: Role::FunctionBody, ..inner };
                return Some(Member {
                    span: start..self.at,
                    words: Vec::new(),
                    lists: lists.map(as_body).collect(),
                });
            } else if !is_compound && self.is_at_word() {
                let word = self.word(&mut member)?;
                if !(member.words.is_empty() && is_assignment(word)) {
                    member.words.push(word.to_owned());
                }
            } else {
                break;
            }
            end = self.at;
        }
        member.span = start..end;
        (start < end && !self.rest().starts_with('(')).then_some(member)
    }

    /// Reads a compound command, and tells whether there was one.
    fn compound(&mut self, member: &mut Member) -> Option<bool> {
        if self.eat("((") {
            self.skip_past("))")?;
        } else if self.eat_keyword("[[") {
            self.skip_past("]]")?;
        } else if self.eat("(") {
            self.inner_list(member, Role::Body)?;
            self.eat(")").then_some(())?;
        } else if self.eat_keyword("{") {
            self.inner_list(member, Role::Body)?;
            self.expect_keyword("}")?;
        } else if self.eat_keyword("if") {
            self.branches_of_if(member)?;
        } else if self.eat_keyword("case") {
            self.branches_of_case(member)?;
        } else if self.eat_keyword("while") || self.eat_keyword("until") {
            self.inner_list(member, Role::Condition)?;
            self.loop_body(member)?;
        } else if self.eat_keyword("for") {
            // `NAME in WORDS` reads as a command does.
            member.lists.extend(self.member()?.lists);
            self.eat(";");
            self.loop_body(member)?;
        } else {
            return Some(false);
        }
        Some(true)
    }

    fn inner_list(&mut self, member: &mut Member, role: Role) -> Option<()> {
        member.lists.push(InnerList { role, list: self.list()? });
        Some(())
    }

    fn loop_body(&mut self, member: &mut Member) -> Option<()> {
        self.expect_keyword("do")?;
        self.inner_list(member, Role::LoopBody)?;
        self.expect_keyword("done")
    }

    fn branches_of_if(&mut self, member: &mut Member) -> Option<()> {
        loop {
            self.inner_list(member, Role::Condition)?;
            self.expect_keyword("then")?;
            self.inner_list(member, Role::Body)?;
            if !self.eat_keyword("elif") {
                break;
            }
        }
        if self.eat_keyword("else") {
            self.inner_list(member, Role::Body)?;
        }
        self.expect_keyword("fi")
    }

    fn branches_of_case(&mut self, member: &mut Member) -> Option<()> {
        self.skip_blanks();
        self.word(member)?;
        self.expect_keyword("in")?;
        loop {
            self.skip_lines();
            if self.eat_keyword("esac") {
                return Some(());
            }
            self.skip_past(")")?;
            self.inner_list(member, Role::Body)?;
            self.eat(";;");
        }
    }

    fn starts_redirection(&self) -> bool {
        let sign = self.rest().trim_start_matches(|c: char| c.is_ascii_digit());
        sign.starts_with("&>") || sign.starts_with(['<', '>'])
    }

    fn redirection(&mut self, member: &mut Member) -> Option<()> {
        if self.eat("<(") || self.eat(">(") {
            return self.substitution(member);
        }
        let sign = self.rest().trim_start_matches(|c: char| c.is_ascii_digit());
        let is_here_document = sign.starts_with("<<") && !sign.starts_with("<<<");
        self.at = self.line.len() - sign.trim_start_matches(['<', '>', '&', '|']).len();
        self.skip_blanks();
        let target = self.word(member)?;
        if is_here_document {
            let end = target.trim_start_matches('-').replace(['\'', '"', '\\'], "");
            self.here_document_ends.push(end);
        }
        Some(())
    }

    /// Reads from after the opening bracket.
    fn substitution(&mut self, member: &mut Member) -> Option<()> {
        self.inner_list(member, Role::Substitution)?;
        self.eat(")").then_some(())
    }

    /// The next word, which is empty if a sign comes first. Its substitutions go into `member`.
    fn word(&mut self, member: &mut Member) -> Option<&'a str> {
        let start = self.at;
        let mut is_quoted = false;
        while is_quoted || self.is_at_word() {
            if self.eat("$((") {
                self.skip_past("))")?;
            } else if self.eat("$(") {
                self.substitution(member)?;
            } else if self.eat("${") {
                self.skip_past("}")?;
            } else {
                match self.next_character()? {
                    '"' => is_quoted = !is_quoted,
                    '\'' if !is_quoted => self.skip_past("'")?,
                    '`' => self.backquoted(member)?,
                    '\\' => {
                        self.next_character()?;
                    }
                    _ => {}
                }
            }
        }
        Some(&self.line[start..self.at])
    }

    fn backquoted(&mut self, member: &mut Member) -> Option<()> {
        let end = self.at + self.rest().find('`')?;
        let mut inner = Parser { line: &self.line[..end], here_document_ends: Vec::new(), ..*self };
        inner.inner_list(member, Role::Substitution)?;
        self.at = end + 1;
        Some(())
    }
}

fn ends_word(c: char) -> bool {
    " \t\n;&|()<>".contains(c)
}

fn is_assignment(word: &str) -> bool {
    let is_name = |name: &str| name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
    word.split_once('=').is_some_and(|(name, _)| is_name(name))
}
