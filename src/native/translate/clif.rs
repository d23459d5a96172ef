//! Short ways to write Cranelift's instructions. Every value is 64 bits wide.

use cranelift_codegen::cursor::{Cursor, FuncCursor};
use cranelift_codegen::entity::SecondaryMap;
use cranelift_codegen::ir::condcodes::{CondCode, IntCC};
use cranelift_codegen::ir::types::{F64, I64};
use cranelift_codegen::ir::{
    Block, BlockArg, Function, Inst, InstBuilder, InstructionData, JumpTableData, MemFlagsData,
    Value, types,
};
use hashbrown::HashMap;
use smallvec::SmallVec;

pub(super) const WORD: i32 = 8;
const TRUSTED: MemFlagsData = MemFlagsData::trusted();

/// A base and an offset in bytes.
pub(super) type Address = (Value, i32);

pub(super) struct Clif<'f> {
    pub(super) cursor: FuncCursor<'f>,
    pub(super) machine: Value,
    entry: Block,
    constants: HashMap<i64, Value>,
    /// The only branch that leads to a block.
    origins: HashMap<Block, Inst>,
    is_used: SecondaryMap<Block, bool>,
}

fn arguments(values: &[Value]) -> SmallVec<[BlockArg; 8]> {
    values.iter().map(|&it| it.into()).collect()
}

impl<'f> Clif<'f> {
    /// Also returns the parameters after the machine.
    pub(super) fn new(function: &'f mut Function) -> (Clif<'f>, [Value; 2]) {
        let entry = function.dfg.make_block();
        let [machine, fuel, top] = [(); 3].map(|()| function.dfg.append_block_param(entry, I64));
        let mut cursor = FuncCursor::new(function);
        cursor.insert_block(entry);
        let (constants, origins, is_used) = Default::default();
        (Clif { cursor, machine, entry, constants, origins, is_used }, [fuel, top])
    }

    pub(super) fn ins(&mut self) -> impl InstBuilder<'_> {
        self.cursor.ins()
    }

    pub(super) fn block(&mut self) -> Block {
        self.cursor.func.dfg.make_block()
    }

    pub(super) fn parameter(&mut self, block: Block) -> Value {
        self.cursor.func.dfg.append_block_param(block, I64)
    }

    pub(super) fn parameters<const N: usize>(&self, block: Block) -> [Value; N] {
        std::array::from_fn(|at| self.cursor.func.dfg.block_params(block)[at])
    }

    pub(super) fn current(&self) -> Block {
        self.cursor.current_block().expect("the cursor is always in a block")
    }

    pub(super) fn switch_to(&mut self, block: Block) {
        if !self.cursor.func.layout.is_block_inserted(block) {
            self.cursor.func.layout.append_block(block);
        }
        self.cursor.goto_bottom(block);
    }

    pub(super) fn set_cold(&mut self, block: Block) {
        if block != self.entry {
            self.cursor.func.layout.set_cold(block);
        }
    }

    pub(super) fn is_used(&self, block: Block) -> bool {
        self.is_used[block]
    }

    pub(super) fn jump(&mut self, target: Block, values: &[Value]) {
        self.is_used[target] = true;
        let (current, function) = (self.current(), &mut *self.cursor.func);
        let is_idle = values.is_empty() && function.layout.first_inst(current).is_none();
        match self.origins.get(&current).filter(|_| is_idle) {
            // Compiling takes time for each block, even an empty one.
            Some(&branch) => {
                function.rewrite_branch_destination(branch, current, target);
                function.layout.remove_block(current);
            }
            None => _ = self.cursor.ins().jump(target, &arguments(values)),
        }
    }

    /// Goes on in a new block if the condition holds, and otherwise jumps.
    pub(super) fn unless(&mut self, condition: Value, target: Block, values: &[Value]) -> Inst {
        let next = self.block();
        self.is_used[target] = true;
        // Cranelift lays out the second successor first.
        let values = arguments(values);
        let branch = match self.negated(condition) {
            Some(fails) => self.cursor.ins().brif(fails, target, &values, next, &[]),
            None => self.cursor.ins().brif(condition, next, &[], target, &values),
        };
        self.origins.insert(next, branch);
        self.switch_to(next);
        branch
    }

    /// `None` if the opposite test would cost more.
    fn negated(&mut self, condition: Value) -> Option<Value> {
        let dfg = &self.cursor.func.dfg;
        match dfg.value_def(condition).inst().map(|it| dfg.insts[it]) {
            Some(InstructionData::IntCompare { cond, args: [a, b], .. }) => {
                Some(self.compare(cond.complement(), a, b))
            }
            _ if dfg.value_type(condition) != I64 => None,
            _ => Some(self.compare_with(IntCC::Equal, condition, 0)),
        }
    }

    /// As `unless`, with a new block for the other case.
    pub(super) fn fork(&mut self, condition: Value) -> Block {
        let other = self.block();
        let branch = self.unless(condition, other, &[]);
        self.origins.insert(other, branch);
        other
    }

    /// The index must be within the table.
    pub(super) fn jump_by_table(&mut self, index: Value, targets: &[Block]) {
        targets.iter().for_each(|&it| self.is_used[it] = true);
        let dfg = &mut self.cursor.func.dfg;
        let calls: Vec<_> = targets.iter().map(|&it| dfg.block_call(it, &[])).collect();
        let table = dfg.jump_tables.push(JumpTableData::new(calls[0], &calls));
        let index = self.cursor.ins().ireduce(types::I32, index);
        self.cursor.ins().br_table(index, table);
    }

    /// For the second operand of an instruction, which can hold a small one itself.
    pub(super) fn operand(&mut self, value: i64) -> Value {
        if i32::try_from(value).is_err() {
            return self.constant(value as u64);
        }
        *self.constants.entry(value).or_insert_with(|| {
            let position = self.cursor.position();
            self.cursor.goto_first_insertion_point(self.entry);
            let constant = self.cursor.ins().iconst(I64, value);
            self.cursor.set_position(position);
            constant
        })
    }

    /// For a value that is passed on.
    pub(super) fn constant(&mut self, bits: u64) -> Value {
        self.cursor.ins().iconst(I64, bits as i64)
    }

    pub(super) fn load(&mut self, (base, offset): Address) -> Value {
        self.cursor.ins().load(I64, TRUSTED, base, offset)
    }

    pub(super) fn load_float(&mut self, (base, offset): Address) -> Value {
        self.cursor.ins().load(F64, TRUSTED, base, offset)
    }

    pub(super) fn store(&mut self, (base, offset): Address, value: Value) {
        self.cursor.ins().store(TRUSTED, value, base, offset);
    }

    pub(super) fn store_bits(&mut self, address: Address, bits: u64) {
        let value = self.constant(bits);
        self.store(address, value);
    }

    pub(super) fn field(&mut self, offset: i32) -> Value {
        self.load((self.machine, offset))
    }

    pub(super) fn set_field(&mut self, offset: i32, value: Value) {
        self.store((self.machine, offset), value);
    }

    pub(super) fn set_field_to(&mut self, offset: i32, bits: u64) {
        self.store_bits((self.machine, offset), bits);
    }

    pub(super) fn set_half_field(&mut self, offset: i32, bits: u32) {
        let value = self.constant(bits.into());
        self.cursor.ins().istore32(TRUSTED, value, self.machine, offset);
    }

    /// The address of an element of the vector whose start is in a field.
    pub(super) fn element(&mut self, start: i32, index: Value, size: i32) -> Value {
        let distance = match size.count_ones() {
            1 => self.shift_left(index, size.ilog2().into()),
            _ => self.multiply(index, size.into()),
        };
        let start = self.field(start);
        self.cursor.ins().iadd(start, distance)
    }

    pub(super) fn add(&mut self, value: Value, more: i64) -> Value {
        if more == 0 {
            return value;
        }
        let more = self.operand(more);
        self.cursor.ins().iadd(value, more)
    }

    pub(super) fn compare(&mut self, test: IntCC, left: Value, right: Value) -> Value {
        self.cursor.ins().icmp(test, left, right)
    }

    pub(super) fn compare_with(&mut self, test: IntCC, left: Value, right: i64) -> Value {
        let right = self.operand(right);
        self.compare(test, left, right)
    }

    /// Whether the bits under a mask are these.
    pub(super) fn has_bits(&mut self, value: Value, mask: i64, bits: i64) -> Value {
        let difference = self.add(value, -bits);
        let masked = self.and(difference, mask);
        self.compare_with(IntCC::Equal, masked, 0)
    }

    /// Without its optimiser, Cranelift keeps every load. Returns how many instructions are left.
    pub(super) fn remove_dead_code(&mut self) -> usize {
        let function = &mut *self.cursor.func;
        let all: Vec<Inst> =
            function.layout.blocks().flat_map(|it| function.layout.block_insts(it)).collect();
        let mut uses = SecondaryMap::<Value, u32>::new();
        all.iter().flat_map(|&it| function.dfg.inst_values(it)).for_each(|it| uses[it] += 1);
        let mut left = all.len();
        for &inst in all.iter().rev() {
            let results = function.dfg.inst_results(inst);
            let is_idle = !results.is_empty() && !function.dfg.insts[inst].opcode().is_call();
            if is_idle && results.iter().all(|&it| uses[it] == 0) {
                function.dfg.inst_values(inst).for_each(|it| uses[it] -= 1);
                function.layout.remove_inst(inst);
                left -= 1;
            }
        }
        left
    }
}

macro_rules! with_constant {
    ($($name:ident => $instruction:ident,)*) => {
        impl Clif<'_> {$(
            pub(super) fn $name(&mut self, value: Value, constant: i64) -> Value {
                let constant = self.operand(constant);
                self.cursor.ins().$instruction(value, constant)
            }
        )*}
    };
}

with_constant! {
    and => band,
    or => bor,
    multiply => imul,
    shift_left => ishl,
    shift_right => ushr,
    shift_right_signed => sshr,
}
