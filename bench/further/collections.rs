//! Ordered maps, hash maps, heaps, sorting and text, from Rust's standard library.
use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap, HashMap};
use std::fmt::Write;

struct Random(u64);

impl Random {
    fn below(&mut self, bound: u64) -> u64 {
        self.0 = self.0.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (self.0 >> 33) % bound
    }
}

fn word_counts(random: &mut Random) -> usize {
    let mut text = String::new();
    for _ in 0..400_000 {
        let spread = random.below(20_000) + 1;
        write!(text, "w{:x}é{:.1} ", random.below(spread), random.below(8) as f64 / 4.0).unwrap();
    }
    let mut counts: HashMap<String, usize> = HashMap::new();
    for word in text.split_whitespace() {
        *counts.entry(word.to_uppercase()).or_default() += 1;
    }
    let mut ranked: Vec<(String, usize)> = counts.into_iter().collect();
    ranked.sort_by(|a, b| b.1.cmp(&a.1).then_with(|| a.0.cmp(&b.0)));
    ranked.iter().take(1000).map(|(word, count)| word.len() * count).sum()
}

fn ordered_map(random: &mut Random) -> u64 {
    let mut map: BTreeMap<u64, u64> = BTreeMap::new();
    let mut sum: u64 = 0;
    for i in 0..1_500_000 {
        let key = random.below(50_000);
        match i % 3 {
            0 => drop(map.remove(&key)),
            1 => drop(map.insert(key, i)),
            _ => sum += map.range(key..).take(4).map(|(_, value)| value).sum::<u64>(),
        }
    }
    sum
}

fn shortest_paths(random: &mut Random) -> u64 {
    const NODES: usize = 20_000;
    let edges: Vec<Vec<(usize, u64)>> = (0..NODES)
        .map(|_| (0..6).map(|_| (random.below(NODES as u64) as usize, random.below(100))).collect())
        .collect();
    let mut total: u64 = 0;
    for start in 0..30 {
        let mut distance: Vec<Option<u64>> = vec![None; NODES];
        let mut queue = BinaryHeap::from([Reverse((0, start))]);
        while let Some(Reverse((so_far, node))) = queue.pop() {
            if distance[node].is_none() {
                distance[node] = Some(so_far);
                queue.extend(edges[node].iter().filter(|e| distance[e.0].is_none()).map(|e| Reverse((so_far + e.1, e.0))));
            }
        }
        total += distance.iter().flatten().sum::<u64>();
    }
    total
}

fn main() {
    let mut random = Random(1);
    println!("{} {} {}", word_counts(&mut random), ordered_map(&mut random), shortest_paths(&mut random));
}
