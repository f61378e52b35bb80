#[test]
fn adds() { panic!("api"); }
