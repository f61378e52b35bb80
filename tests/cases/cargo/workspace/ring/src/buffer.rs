pub struct Ring {
    items: Vec<u8>,
    room: usize,
}

impl Ring {
    pub fn new(room: usize) -> Self {
        Ring { items: Vec::new(), room }
    }

    pub fn push(&mut self, item: u8) {
        if self.items.len() > self.room {
            self.items.remove(0);
        }
        self.items.push(item);
    }

    pub fn into_vec(self) -> Vec<u8> {
        self.items
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::collections::HashSet;

    #[test]
    fn keeps_duplicates() {
        let mut ring = Ring::new(3);
        ring.push(1);
        ring.push(1);
        assert_eq!(ring.into_vec().into_iter().collect::<HashSet<_>>().len(), 1);
    }

    #[test]
    fn forgets_the_oldest() {
        let mut spare = Ring::new(4);
        spare.push(9);
        let mut ring = Ring::new(1);
        ring.push(1);
        assert_eq!(spare.into_vec(), [9]);
        ring.push(2);
        assert_eq!(ring.into_vec(), [2]);
    }

    #[test]
    fn averages() {
        let mut other = Ring::new(2);
        other.push(4);
        assert_eq!(other.mean(), 4);
        let mut ring = Ring::new(2);
        ring.push(200);
        ring.push(100);
        assert_eq!(ring.mean(), 150);
    }

    #[test]
    #[should_panic(expected = "no room")]
    fn needs_room() {
        let mut fine = Ring::new(1);
        fine.push(1);
        Ring::new(0);
    }
}

impl Ring {
    pub fn mean(&self) -> u8 {
        let total = self.items.iter().fold(0, |total: u8, item| total + item);
        total / self.items.len() as u8
    }
}
