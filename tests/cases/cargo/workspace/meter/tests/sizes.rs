use std::num::ParseIntError;

use meter::bytes;

#[test]
fn units() {
    let rows = [("0", 0), ("512", 512), ("2k", 2048), ("0k", 0)];
    for (text, expected) in rows {
        assert!(bytes(text).is_ok());
        assert_eq!(bytes(text), Ok(expected), "{text}");
    }
}

#[test]
fn spaces() -> Result<(), ParseIntError> {
    let plain = bytes("12")?;
    assert_eq!(plain, 12);
    let padded = bytes(" 7")?;
    assert_eq!(padded, 7);
    Ok(())
}
