//! A thread-safe cache whose entries live as long as it does.

use std::borrow::Borrow;
use std::hash::Hash;
use std::sync::OnceLock;

use elsa::sync::FrozenMap;
use prg_schema::facts::Name;

pub(crate) struct Memo<K, V>(FrozenMap<K, Box<OnceLock<V>>>);

impl<K, V> Default for Memo<K, V> {
    fn default() -> Self {
        Self(FrozenMap::new())
    }
}

impl<K: Eq + Hash, V> Memo<K, V> {
    pub fn get<Q: Eq + Hash + ?Sized>(&self, key: &Q) -> Option<&V>
    where
        K: Borrow<Q>,
    {
        self.0.get(key)?.get()
    }

    /// Computes the entry unless some thread has. The computation must not ask for the same key.
    pub fn get_or_init(&self, key: K, compute: impl FnOnce() -> V) -> &V {
        let cell = self
            .0
            .get(&key)
            .unwrap_or_else(|| self.0.insert(key, Box::default()));
        cell.get_or_init(compute)
    }
}

impl<V> Memo<Name, V> {
    /// Makes the key only if the entry is missing.
    pub fn get_or_init_named(&self, name: &str, compute: impl FnOnce() -> V) -> &V {
        self.get(name)
            .unwrap_or_else(|| self.get_or_init(name.into(), compute))
    }
}
