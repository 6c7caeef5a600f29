//! The reference solver. Any supported language will do: solution.py, solution.cpp and so on.

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut sum = 0;
    for word in std::io::read_to_string(std::io::stdin())?.split_whitespace() {
        sum += word.parse::<i64>()?;
    }
    println!("{sum}");
    Ok(())
}
