use std::num::ParseIntError;

pub fn bytes(text: &str) -> Result<u64, ParseIntError> {
    let text = text.trim();
    match text.strip_suffix('k') {
        Some(number) => Ok(number.parse::<u64>()? * 1024),
        None => text.parse(),
    }
}
