pub struct Ring {
    items: Vec<u8>,
    room: usize,
}

impl Ring {
    pub fn new(room: usize) -> Self {
        assert!(room > 0, "no room");
        Ring { items: Vec::new(), room }
    }

    pub fn push(&mut self, item: u8) {
        if self.items.len() == self.room {
            self.items.remove(0);
        }
        self.items.push(item);
    }

    pub fn into_vec(self) -> Vec<u8> {
        self.items
    }
}

impl Ring {
    pub fn mean(&self) -> u8 {
        let total = self.items.iter().fold(0, |total: u8, item| total + item);
        total / self.items.len() as u8
    }
}
