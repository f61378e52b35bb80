#[cfg(test)]
mod tests {
    #[test]
    fn adds() { panic!("cart"); }
    mod empty {
        #[test]
        fn adds() {}
    }
}
