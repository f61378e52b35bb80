mod cart;
#[cfg(test)]
mod tests {
    #[test]
    fn adds() {}
    #[test]
    #[ignore]
    fn later() {}
    #[test]
    fn flaky() { assert_ne!(std::env::var("NEXTEST_ATTEMPT").unwrap(), "1"); }
}
