use std::num::ParseIntError;

pub fn bytes(text: &str) -> Result<u64, ParseIntError> {
    match text.strip_suffix('k') {
        Some(number) => Ok(number.parse::<u64>()? * 1000),
        None => text.parse(),
    }
}
