//! The exercise of every ordinary class, with its cases and its students' programs.
//!
//! Given some numbers, a program finds their *summary*: the largest, the smallest gap between two
//! of them, and how many different ones there are.

/// The numbers of a case. One case in five has only negative numbers, and one in ten has one number.
pub fn numbers(case: usize) -> Vec<i64> {
    let count = if has_one_number(case) { 1 } else { 3 + case * 7 % 20 };
    let sign = if is_negative(case) { -1 } else { 1 };
    (0..count).map(|index| sign * (1 + (case * 31 + index * index * 17) % 97) as i64).collect()
}

fn is_negative(case: usize) -> bool {
    case % 5 == 2
}

fn has_one_number(case: usize) -> bool {
    case % 10 == 3
}

pub fn summary(case: usize) -> [i64; 3] {
    let mut ordered = numbers(case);
    ordered.sort_unstable();
    let gap = ordered.windows(2).map(|pair| pair[1] - pair[0]).min().unwrap_or(0);
    ordered.dedup();
    [ordered[ordered.len() - 1], gap, ordered.len() as i64]
}

pub fn joined(numbers: &[i64], separator: &str) -> String {
    numbers.iter().map(i64::to_string).collect::<Vec<_>>().join(separator)
}

#[derive(Clone, Copy, PartialEq)]
enum Mistake {
    /// Fails where all numbers are negative.
    StartsAtZero,
    /// Fails where there is one number, in Python and Java by an exception.
    NeedsTwoNumbers,
    /// Fails every case.
    CountsOneTooFew,
}

/// A student, by number. Three in ten make a mistake.
#[derive(Clone, Copy)]
pub struct Student(pub usize);

impl Student {
    pub const REFERENCE: Self = Self(1000);

    pub fn name(self) -> String {
        format!("s{}", self.0)
    }

    fn mistake(self) -> Option<Mistake> {
        match self.0 % 10 {
            1 => Some(Mistake::StartsAtZero),
            2 => Some(Mistake::NeedsTwoNumbers),
            7 => Some(Mistake::CountsOneTooFew),
            _ => None,
        }
    }

    pub fn passes(self, case: usize) -> bool {
        match self.mistake() {
            None => true,
            Some(Mistake::StartsAtZero) => !is_negative(case),
            Some(Mistake::NeedsTwoNumbers) => !has_one_number(case),
            Some(Mistake::CountsOneTooFew) => false,
        }
    }

    /// One of the templates below, with this student's own names and mistake. So no two students
    /// have the same source, or the same built program.
    pub fn writes(self, template: &str) -> String {
        let choose =
            |mistake, wrong, right| if self.mistake() == Some(mistake) { wrong } else { right };
        template
            .replace("LOWEST", choose(Mistake::StartsAtZero, "0", "-1000"))
            .replace("FEWEST", choose(Mistake::NeedsTwoNumbers, "1", "2"))
            .replace("COUNTED", choose(Mistake::CountsOneTooFew, "0", "1"))
            .replace("smallestGap", &format!("smallestGap{}", self.0))
    }
}

pub const PYTHON: &str = r#"import re
from collections import Counter


def smallestGap(numbers):
    if len(numbers) < FEWEST:
        return 0
    ordered = sorted(numbers)
    return min(high - low for low, high in zip(ordered, ordered[1:]))


def summary(numbers):
    largest = LOWEST
    for number in numbers:
        if number > largest:
            largest = number
    return largest, smallestGap(numbers), len(Counter(numbers)) - 1 + COUNTED


if __name__ == "__main__":
    input()
    print(*summary([int(word) for word in re.findall(r"-?\d+", input())]))
"#;

pub const JAVA: &str = r#"import java.util.Arrays;
import java.util.Scanner;

public class Summary {
    static int smallestGap(int[] ordered) {
        if (ordered.length < FEWEST) return 0;
        int gap = ordered[1] - ordered[0];
        for (int i = 2; i < ordered.length; i++) gap = Math.min(gap, ordered[i] - ordered[i - 1]);
        return gap;
    }

    static int[] summary(int[] numbers) {
        int[] ordered = numbers.clone();
        Arrays.sort(ordered);
        int largest = LOWEST, different = COUNTED;
        for (int i = 0; i < ordered.length; i++) {
            largest = Math.max(largest, ordered[i]);
            if (i > 0 && ordered[i] != ordered[i - 1]) different++;
        }
        return new int[] {largest, smallestGap(ordered), different};
    }

    public static void main(String[] args) {
        Scanner in = new Scanner(System.in);
        int[] numbers = new int[in.nextInt()];
        for (int i = 0; i < numbers.length; i++) numbers[i] = in.nextInt();
        int[] result = summary(numbers);
        System.out.printf("%d %d %d%n", result[0], result[1], result[2]);
    }
}
"#;

pub const JAVASCRIPT: &str = r#"function smallestGap(numbers) {
  if (numbers.length < FEWEST) return 0;
  const ordered = [...numbers].sort((a, b) => a - b);
  return Math.min(...ordered.slice(1).map((number, i) => number - ordered[i]));
}

const numbers = require("fs").readFileSync(0, "utf8").trim().split(/\s+/).slice(1).map(Number);
const different = new Set(numbers).size - 1 + COUNTED;
console.log(`${Math.max(LOWEST, ...numbers)} ${smallestGap(numbers)} ${different}`);
"#;

/// A program in C is this, followed by [`C_MAIN`]. A project has each in a file of its own.
pub const C_GAP: &str = r#"#include <stdlib.h>

static int compare(const void *a, const void *b) { return *(const int *)a - *(const int *)b; }

int smallestGap(int *numbers, int count) {
    if (count < FEWEST) return 0;
    qsort(numbers, count, sizeof *numbers, compare);
    int gap = 1000;
    for (int i = 1; i < count; i++)
        if (numbers[i] - numbers[i - 1] < gap) gap = numbers[i] - numbers[i - 1];
    return gap;
}
"#;

pub const C_MAIN: &str = r#"#include <stdio.h>

int smallestGap(int *numbers, int count);

int main(void) {
    int numbers[100], count, largest = LOWEST, different = COUNTED;
    if (scanf("%d", &count) != 1) return 1;
    for (int i = 0; i < count; i++) {
        if (scanf("%d", &numbers[i]) != 1) return 1;
        if (numbers[i] > largest) largest = numbers[i];
    }
    int gap = smallestGap(numbers, count);
    for (int i = 1; i < count; i++) different += numbers[i] != numbers[i - 1];
    printf("%d %d %d\n", largest, gap, different);
    return 0;
}
"#;

pub const MAKEFILE: &str = "CFLAGS = -O2 -Wall\n\nsummary: main.o gap.o\n\t$(CC) -o $@ $^\n";

/// A file of pytest's tests, one for each case, of the module `summary`.
pub fn pytest_tests(cases: usize) -> String {
    let mut text = "from summary import summary\n".to_owned();
    for case in 1..=cases {
        let given = joined(&numbers(case), ", ");
        let expected = joined(&summary(case), ", ");
        text += &format!("\n\ndef test_{case}():\n    assert summary([{given}]) == ({expected})\n");
    }
    text
}

/// As [`pytest_tests`], for JUnit 5.
pub fn junit_tests(cases: usize) -> String {
    let mut text = "import static org.junit.jupiter.api.Assertions.assertArrayEquals;\n\
                    import org.junit.jupiter.api.Test;\n\nclass SummaryTest {\n"
        .to_owned();
    for case in 1..=cases {
        let given = joined(&numbers(case), ", ");
        let expected = joined(&summary(case), ", ");
        text += &format!(
            "    @Test void case{case}() {{\n        assertArrayEquals(new int[] {{{expected}}}, \
             Summary.summary(new int[] {{{given}}}));\n    }}\n"
        );
    }
    text + "}\n"
}
