//! From Cranelift's functions to executable memory.

use std::sync::{Arc, OnceLock};

use cranelift_codegen::control::ControlPlane;
use cranelift_codegen::cursor::{Cursor, FuncCursor};
use cranelift_codegen::ir::{AbiParam, Function, InstBuilder, Signature, types};
use cranelift_codegen::isa::{CallConv, OwnedTargetIsa};
use cranelift_codegen::settings::{self, Configurable};
use cranelift_codegen::{CompiledCode, Context};
use cranelift_jit::{JITBuilder, JITModule};
use cranelift_module::{Linkage, Module};

use crate::machine::{Launch, Layout, set_launch};
use crate::term::CHECKED;

const PAGE: usize = 4096;
/// It leaves the lowest bit of an address free for a mark.
const ALIGNMENT: u64 = 16;

/// Executable memory, which is freed when the last code that names it is.
pub(super) struct Pages {
    module: Option<JITModule>,
    pub(super) bytes: usize,
}

// SAFETY: the module is touched only when it is dropped.
unsafe impl Sync for Pages {}

impl Drop for Pages {
    fn drop(&mut self) {
        // SAFETY: code keeps its pages, and is not freed while any of its native code runs.
        self.module.take().into_iter().for_each(|module| unsafe { module.free_memory() });
    }
}

pub(super) struct Backend {
    isa: OwnedTargetIsa,
    pub(super) layout: Layout,
}

pub(super) fn signature(parameters: usize, convention: CallConv) -> Signature {
    let word = AbiParam::new(types::I64);
    Signature { params: vec![word; parameters], returns: vec![word], call_conv: convention }
}

/// That of all native code: it takes the machine, the fuel and the top of the heap.
pub(super) fn entry_signature() -> Signature {
    signature(3, CallConv::Tail)
}

impl Backend {
    /// `None` if Cranelift lacks the processor, or the system refuses executable memory.
    pub(super) fn get() -> Option<&'static Backend> {
        static BACKEND: OnceLock<Option<(Backend, Pages)>> = OnceLock::new();
        BACKEND.get_or_init(Backend::start).as_ref().map(|it| &it.0)
    }

    fn start() -> Option<(Backend, Pages)> {
        let mut flags = settings::builder();
        flags.set("enable_verifier", if CHECKED { "true" } else { "false" }).ok()?;
        // Tail calls need them.
        flags.set("preserve_frame_pointers", "true").ok()?;
        flags.set("unwind_info", "false").ok()?;
        let isa = cranelift_native::builder().ok()?.finish(settings::Flags::new(flags)).ok()?;
        let backend = Backend { isa, layout: Layout::new() };
        if !matches!(backend.isa.name(), "x64" | "aarch64") {
            return None;
        }
        let launch = backend.compile(&mut Context::new(), backend.launcher())?;
        let (pages, addresses) = backend.load(&[launch])?;
        // SAFETY: the function was made with that signature, and its pages are never freed.
        set_launch(unsafe { std::mem::transmute::<usize, Launch>(addresses[0]) });
        Some((backend, pages))
    }

    pub(super) fn c_convention(&self) -> CallConv {
        self.isa.default_call_conv()
    }

    fn launcher(&self) -> Function {
        let mut function =
            Function::with_name_signature(Default::default(), signature(2, self.c_convention()));
        let (block, callee) =
            (function.dfg.make_block(), function.import_signature(entry_signature()));
        let [machine, address] =
            [(); 2].map(|()| function.dfg.append_block_param(block, types::I64));
        let mut cursor = FuncCursor::new(&mut function);
        cursor.insert_block(block);
        let flags = cranelift_codegen::ir::MemFlagsData::trusted();
        let [fuel, top] = [Layout::FUEL, self.layout.heap.length]
            .map(|offset| cursor.ins().load(types::I64, flags, machine, offset));
        let call = cursor.ins().call_indirect(callee, address, &[machine, fuel, top]);
        let exit = cursor.func.dfg.first_result(call);
        cursor.ins().return_(&[exit]);
        function
    }

    pub(super) fn compile(
        &self,
        context: &mut Context,
        function: Function,
    ) -> Option<CompiledCode> {
        context.clear();
        context.func = function;
        if let Err(fault) = context.compile(&*self.isa, &mut ControlPlane::default()) {
            if CHECKED {
                panic!("bad native code: {:?}\n{}", fault.inner, fault.func);
            }
            return None;
        }
        context.take_compiled_code().filter(|code| code.buffer.relocs().is_empty())
    }

    /// Returns the address of each function. The pages become executable once they are read-only.
    pub(super) fn load(&self, all: &[CompiledCode]) -> Option<(Pages, Vec<usize>)> {
        let (mut bytes, mut offsets) = (Vec::new(), Vec::new());
        let mut alignment = ALIGNMENT;
        for code in all {
            alignment = alignment.max(code.buffer.alignment.into());
            bytes.resize(bytes.len().next_multiple_of(alignment as usize), 0);
            offsets.push(bytes.len());
            bytes.extend(code.code_buffer());
        }
        let builder =
            JITBuilder::with_isa(Arc::clone(&self.isa), cranelift_module::default_libcall_names());
        let mut pages = Pages {
            module: Some(JITModule::new(builder)),
            bytes: bytes.len().next_multiple_of(PAGE),
        };
        let module = pages.module.as_mut()?;
        let id = module.declare_function("prolog", Linkage::Local, &entry_signature()).ok()?;
        module.define_function_bytes(id, alignment, &bytes, &[]).ok()?;
        module.finalize_definitions().ok()?;
        let start = module.get_finalized_function(id).expose_provenance();
        Some((pages, offsets.into_iter().map(|offset| start + offset).collect()))
    }
}
