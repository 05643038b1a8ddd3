//! Runs one small program twice: by walking a tree of closures, and as bytecode.

enum Node {
    Number(i64),
    Variable(usize),
    Assign(usize, Box<Node>),
    Binary(Operator, Box<Node>, Box<Node>),
    If(Box<Node>, Box<Node>, Box<Node>),
    While(Box<Node>, Vec<Node>),
}

#[derive(Clone, Copy)]
enum Operator { Add, Multiply, ShiftRight, And, Less }

impl Operator {
    fn apply(self, x: i64, y: i64) -> i64 {
        match self {
            Operator::Add => x.wrapping_add(y),
            Operator::Multiply => x.wrapping_mul(y),
            Operator::ShiftRight => x >> (y & 63),
            Operator::And => x & y,
            Operator::Less => (x < y) as i64,
        }
    }
}

type Closure = Box<dyn Fn(&mut [i64]) -> i64>;

fn close(node: &Node) -> Closure {
    match node {
        &Node::Number(n) => Box::new(move |_| n),
        &Node::Variable(i) => Box::new(move |vars| vars[i]),
        Node::Assign(i, value) => {
            let (i, value) = (*i, close(value));
            Box::new(move |vars| { vars[i] = value(vars); 0 })
        }
        Node::Binary(op, x, y) => {
            let (op, x, y) = (*op, close(x), close(y));
            Box::new(move |vars| op.apply(x(vars), y(vars)))
        }
        Node::If(test, then, otherwise) => {
            let (test, then, otherwise) = (close(test), close(then), close(otherwise));
            Box::new(move |vars| if test(vars) != 0 { then(vars) } else { otherwise(vars) })
        }
        Node::While(test, body) => {
            let (test, body): (Closure, Vec<Closure>) = (close(test), body.iter().map(close).collect());
            Box::new(move |vars| {
                while test(vars) != 0 {
                    body.iter().for_each(|step| { step(vars); });
                }
                0
            })
        }
    }
}

#[derive(Clone, Copy)]
enum Code { Push(i64), Load(usize), Store(usize), Apply(Operator), Jump(usize), JumpIfZero(usize) }

fn assemble(node: &Node, code: &mut Vec<Code>) {
    fn hole(code: &mut Vec<Code>) -> usize { code.push(Code::Jump(0)); code.len() - 1 }
    match node {
        &Node::Number(n) => code.push(Code::Push(n)),
        &Node::Variable(i) => code.push(Code::Load(i)),
        Node::Assign(i, value) => { assemble(value, code); code.push(Code::Store(*i)) }
        Node::Binary(op, x, y) => { assemble(x, code); assemble(y, code); code.push(Code::Apply(*op)) }
        Node::If(test, then, otherwise) => {
            assemble(test, code);
            let to_otherwise = hole(code);
            assemble(then, code);
            let to_end = hole(code);
            code[to_otherwise] = Code::JumpIfZero(code.len());
            assemble(otherwise, code);
            code[to_end] = Code::Jump(code.len());
        }
        Node::While(test, body) => {
            let top = code.len();
            assemble(test, code);
            let to_end = hole(code);
            body.iter().for_each(|step| assemble(step, code));
            code.push(Code::Jump(top));
            code[to_end] = Code::JumpIfZero(code.len());
        }
    }
}

fn execute(code: &[Code], vars: &mut [i64]) {
    let (mut stack, mut next): (Vec<i64>, usize) = (Vec::new(), 0);
    while let Some(&instruction) = code.get(next) {
        next += 1;
        match instruction {
            Code::Push(n) => stack.push(n),
            Code::Load(i) => stack.push(vars[i]),
            Code::Store(i) => vars[i] = stack.pop().unwrap(),
            Code::Apply(op) => {
                let y = stack.pop().unwrap();
                let x = stack.last_mut().unwrap();
                *x = op.apply(*x, y);
            }
            Code::Jump(to) => next = to,
            Code::JumpIfZero(to) => if stack.pop().unwrap() == 0 { next = to },
        }
    }
}

/// Counts the Collatz steps of every number below a limit.
fn program() -> Node {
    use {Node::*, Operator::*};
    let binary = |op: Operator, x: Node, y: Node| Binary(op, Box::new(x), Box::new(y));
    let assign = |i: usize, value: Node| Assign(i, Box::new(value));
    let (start, n, steps) = (0, 1, 2);
    let step = If(
        Box::new(binary(And, Variable(n), Number(1))),
        Box::new(binary(Add, binary(Multiply, Variable(n), Number(3)), Number(1))),
        Box::new(binary(ShiftRight, Variable(n), Number(1))),
    );
    While(Box::new(binary(Less, Variable(start), Number(60_000))), vec![
        assign(start, binary(Add, Variable(start), Number(1))),
        assign(n, Variable(start)),
        While(Box::new(binary(Less, Number(1), Variable(n))), vec![
            assign(n, step),
            assign(steps, binary(Add, Variable(steps), Number(1))),
        ]),
    ])
}

fn main() {
    let tree = program();
    let (mut walked, mut executed, mut code) = ([0; 3], [0; 3], Vec::new());
    close(&tree)(&mut walked);
    assemble(&tree, &mut code);
    execute(&code, &mut executed);
    println!("{walked:?} {executed:?}");
}
