//! Minimises a weighted sum of integers that are bound by differences, `x[to] >= x[from] + least`.
//!
//! This is the dual of a minimum-cost flow. It starts from the least solution. Each variable that gains by
//! rising sends its gain along the constraints that are tight, towards the variables that lose by rising.
//! Whatever cannot be delivered marks a set that gains as a whole, and that set rises.

use std::collections::VecDeque;

#[derive(Clone, Copy, Debug)]
struct Constraint {
    from: u32,
    to: u32,
    least: i32,
}

#[derive(Default)]
pub struct Problem {
    costs: Vec<i64>,
    constraints: Vec<Constraint>,
}

impl Problem {
    pub fn with_variables(count: usize) -> Self {
        Self { costs: vec![0; count], constraints: Vec::new() }
    }

    pub fn add_variable(&mut self) -> u32 {
        self.costs.push(0);
        self.costs.len() as u32 - 1
    }

    /// Requires `x[to] >= x[from] + least`.
    pub fn require(&mut self, from: u32, to: u32, least: i32) {
        self.constraints.push(Constraint { from, to, least });
    }

    /// Adds `weight * (x[to] - x[from])` to the cost. The constraints must bound that from below.
    pub fn charge(&mut self, from: u32, to: u32, weight: u32) {
        self.costs[from as usize] -= i64::from(weight);
        self.costs[to as usize] += i64::from(weight);
    }

    /// A cheapest solution, or else a cycle of variables whose constraints contradict each other.
    pub fn solve(mut self) -> Result<Vec<i32>, Vec<u32>> {
        self.constraints
            .sort_unstable_by_key(|constraint| (constraint.from, constraint.to, -constraint.least));
        self.constraints.dedup_by_key(|constraint| (constraint.from, constraint.to));
        let values = self.least_solution()?;
        let mut network = Network::new(&self, values);
        while network.deliver() {
            network.raise();
        }
        Ok(network.values)
    }

    /// Bellman and Ford's method. Most constraints point forwards, so it takes few sweeps.
    fn least_solution(&self) -> Result<Vec<i32>, Vec<u32>> {
        let mut values = vec![0; self.costs.len()];
        let mut causes: Vec<Option<u32>> = vec![None; self.costs.len()];
        loop {
            let mut settled = true;
            for &Constraint { from, to, least } in &self.constraints {
                if values[to as usize] < values[from as usize] + least {
                    values[to as usize] = values[from as usize] + least;
                    causes[to as usize] = Some(from);
                    settled &= from < to;
                }
            }
            if settled {
                return Ok(values);
            }
            if let Some(cycle) = find_cycle(&causes) {
                return Err(cycle);
            }
        }
    }
}

fn find_cycle(causes: &[Option<u32>]) -> Option<Vec<u32>> {
    let mut visited_from = vec![None; causes.len()];
    let chain = |start: u32| std::iter::successors(Some(start), |&variable| causes[variable as usize]);
    for start in 0..causes.len() as u32 {
        let seen = chain(start).find(|&variable| {
            let visitor = &mut visited_from[variable as usize];
            visitor.is_some() || visitor.replace(start).is_some()
        });
        if let Some(member) = seen.filter(|&member| visited_from[member as usize] == Some(start)) {
            let mut cycle: Vec<u32> = chain(member).skip(1).take_while(|&other| other != member).collect();
            cycle.push(member);
            cycle.reverse();
            return Some(cycle);
        }
    }
    None
}

/// One end of a constraint.
#[derive(Clone, Copy, Default)]
struct Link {
    other: u32,
    constraint: u32,
    forward: bool,
}

/// The flow, kept from one round to the next, and found by pushing and relabelling.
struct Network<'a> {
    constraints: &'a [Constraint],
    values: Vec<i32>,
    /// Gain that is not delivered yet, or if negative, loss that is not yet made good.
    excess: Vec<i64>,
    flows: Vec<i64>,
    tight: Vec<bool>,
    links: Vec<Link>,
    first_link: Vec<usize>,
    /// At most the steps from each variable to one with a loss.
    distances: Vec<u32>,
}

const UNREACHED: u32 = u32::MAX;

impl<'a> Network<'a> {
    fn new(problem: &'a Problem, values: Vec<i32>) -> Self {
        let (count, constraints) = (values.len(), &problem.constraints[..]);
        let mut first_link = vec![0; count + 1];
        constraints.iter().flat_map(|c| [c.from, c.to]).for_each(|end| first_link[end as usize] += 1);
        (0..count).for_each(|variable| first_link[variable + 1] += first_link[variable]);
        let mut links = vec![Link::default(); 2 * constraints.len()];
        for (index, c) in constraints.iter().enumerate() {
            for (end, other, forward) in [(c.from, c.to, true), (c.to, c.from, false)] {
                first_link[end as usize] -= 1;
                links[first_link[end as usize]] = Link { other, constraint: index as u32, forward };
            }
        }
        Self {
            tight: constraints.iter().map(|c| slack(&values, c) == 0).collect(),
            excess: problem.costs.iter().map(|cost| -cost).collect(),
            flows: vec![0; constraints.len()],
            distances: vec![0; count],
            constraints,
            values,
            links,
            first_link,
        }
    }

    fn links(&self, variable: usize) -> &[Link] {
        &self.links[self.first_link[variable]..self.first_link[variable + 1]]
    }

    /// How much more can go along a constraint, or back against it.
    fn room(&self, constraint: u32, forward: bool) -> i64 {
        match forward {
            true if self.tight[constraint as usize] => i64::MAX,
            true => 0,
            false => self.flows[constraint as usize],
        }
    }

    /// Searches outwards from `starts`, with the flow or against it. Gives what it reached, nearest first.
    fn search(&mut self, starts: impl Fn(i64) -> bool, with_flow: bool) -> Vec<usize> {
        self.distances.fill(UNREACHED);
        let mut reached: Vec<usize> =
            (0..self.values.len()).filter(|&variable| starts(self.excess[variable])).collect();
        reached.iter().for_each(|&variable| self.distances[variable] = 0);
        let mut next = 0;
        while let Some(&variable) = reached.get(next) {
            next += 1;
            for position in self.first_link[variable]..self.first_link[variable + 1] {
                let Link { other, constraint, forward } = self.links[position];
                if self.distances[other as usize] == UNREACHED
                    && self.room(constraint, forward == with_flow) > 0
                {
                    self.distances[other as usize] = self.distances[variable] + 1;
                    reached.push(other as usize);
                }
            }
        }
        reached
    }

    /// Delivers all the gain that can be, and says whether any is left.
    fn deliver(&mut self) -> bool {
        loop {
            let reached = self.search(|excess| excess < 0, false);
            // Farthest first, so that gains gather as they go down a long chain.
            let mut queue: VecDeque<usize> =
                reached.into_iter().rev().filter(|&v| self.excess[v] > 0).collect();
            if queue.is_empty() {
                return self.excess.iter().any(|&excess| excess > 0);
            }
            // Distances go stale, so they are measured again after about as much work as that takes.
            let mut budget = (self.links.len() + self.values.len()) as i64;
            while let Some(variable) = queue.pop_front().filter(|_| budget > 0) {
                budget -= self.links(variable).len() as i64 + 1;
                self.discharge(variable, &mut queue);
            }
        }
    }

    fn discharge(&mut self, variable: usize, queue: &mut VecDeque<usize>) {
        let mut nearest = UNREACHED;
        for position in self.first_link[variable]..self.first_link[variable + 1] {
            let Link { other, constraint, forward } = self.links[position];
            let (other, room) = (other as usize, self.room(constraint, forward));
            if room == 0 {
                continue;
            }
            if self.distances[other] >= self.distances[variable] {
                nearest = nearest.min(self.distances[other]);
                continue;
            }
            let amount = room.min(self.excess[variable]);
            self.flows[constraint as usize] += if forward { amount } else { -amount };
            self.excess[variable] -= amount;
            self.excess[other] += amount;
            if (1..=amount).contains(&self.excess[other]) {
                queue.push_back(other);
            }
            if self.excess[variable] == 0 {
                return;
            }
        }
        self.distances[variable] = nearest.saturating_add(1);
        if nearest != UNREACHED {
            queue.push_back(variable);
        }
    }

    /// Raises all that the undelivered gain can reach, until a constraint stops it.
    fn raise(&mut self) {
        let rising = self.search(|excess| excess > 0, true);
        let rises = |variable: u32| self.distances[variable as usize] != UNREACHED;
        let blocking = self.constraints.iter().filter(|c| rises(c.from) && !rises(c.to));
        let step = blocking.map(|c| slack(&self.values, c)).min().expect("the cost is bounded");
        rising.iter().for_each(|&variable| self.values[variable] += step);
        for (tight, constraint) in self.tight.iter_mut().zip(self.constraints) {
            *tight = slack(&self.values, constraint) == 0;
        }
    }
}

fn slack(values: &[i32], constraint: &Constraint) -> i32 {
    values[constraint.to as usize] - values[constraint.from as usize] - constraint.least
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn agrees_with_trying_every_solution() {
        const VARIABLES: u32 = 5;
        const SPAN: i32 = 4;
        let mut random = fastrand::Rng::with_seed(7);
        let (mut solved, mut refused) = (0, 0);
        for _ in 0..300 {
            let mut problem = Problem::with_variables(VARIABLES as usize);
            for variable in 1..VARIABLES {
                problem.require(0, variable, 0);
                problem.require(variable, 0, -SPAN);
            }
            for _ in 0..4 {
                problem.require(random.u32(..VARIABLES), random.u32(..VARIABLES), random.i32(-2..3));
                problem.charge(random.u32(..VARIABLES), random.u32(..VARIABLES), random.u32(1..9));
            }
            let (costs, constraints) = (problem.costs.clone(), problem.constraints.clone());
            let cost = |values: &[i32]| {
                let legal = constraints.iter().all(|constraint| slack(values, constraint) >= 0);
                legal.then(|| {
                    costs.iter().zip(values).map(|(cost, &value)| cost * i64::from(value)).sum::<i64>()
                })
            };
            let digits =
                |n: i32| (0..VARIABLES).map(|v| n / (SPAN + 1).pow(v) % (SPAN + 1)).collect::<Vec<_>>();
            let best = (0..(SPAN + 1).pow(VARIABLES)).filter_map(|n| cost(&digits(n))).min();
            match problem.solve() {
                Ok(values) => (solved += 1, assert!(best.is_some() && cost(&values) == best)),
                Err(_) => (refused += 1, assert_eq!(best, None)),
            };
        }
        assert!(solved > 50 && refused > 50);
    }
}
