#[cfg(test)]
mod tests {
    #[test]
    fn adds() {}
}
fn main() {}
