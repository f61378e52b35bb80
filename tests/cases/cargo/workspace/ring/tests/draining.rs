use ring::Ring;

#[test]
fn starts_empty() {
    assert!(Ring::new(1).into_vec().is_empty());
}

#[test]
fn drains_twice() {
    let mut ring = Ring::new(2);
    ring.push(7);
    let first = ring.into_vec();
    assert_eq!(first, [7]);
    assert!(ring.into_vec().is_empty());
}
