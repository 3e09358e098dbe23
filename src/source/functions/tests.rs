use crate::source::Outline;

/// `expected` lists each function as `name:first-last`.
#[track_caller]
fn check(path: &str, text: &str, expected: &str) {
    let outline = Outline::new(path, text).unwrap();
    let found = outline.functions().iter().map(|f| format!("{}:{}-{}", f.name, f.lines.start(), f.lines.end()));
    assert_eq!(found.collect::<Vec<_>>().join(" "), expected, "{text}");
}

#[test]
fn javascript() {
    check("a.js", "async function* a() {\n function b() { '}' }\n}\nif (x) {\n}\nf(function () {\n})", "a:1-3 b:2-2");
    check(
        "a.js",
        "x = { a() {\n}, b: function () {\n}, c: () => {\n} }\nX.prototype.d = function () {}",
        "a:1-2 b:2-3 d:5-5",
    );
    check(
        "a.js",
        "class A extends f(B) {\n static async #a() {\n }\n b = () => {\n }\n get c() {}\n}",
        "a:2-3 b:4-5 c:6-6",
    );
    check("a.jsx", "const A = () => (\n <p>it's</p>\n)\nconst b = x =>\n x\n  .y()\n", "A:1-3 b:4-6");
}

#[test]
fn an_arrow_without_braces_ends_with_its_expression() {
    check("a.js", "const a = (x) => x + 1\nif (y) {\n z()\n}\nconst b = () => 1, c = () => {\n};", "a:1-1 b:5-5 c:5-6");
}

#[test]
fn typescript() {
    check(
        "a.ts",
        "class A {\n a<T>(\n  x: T,\n ): Promise<{ y: T }> {\n }\n b(): void;\n @C() c() {}\n}",
        "a:2-5 c:7-7",
    );
    check("a.ts", "function a(): void\nfunction a(): { x: 1 } | (() => void) {\n}", "a:2-3");
    check("a.ts", "const a: F<(x: 1) => 2> = async <T>(x): x is T => {\n}\nconst b = (c) ? d : e", "a:1-2");
    check("a.ts", "interface A {\n a(): void\n b(): {\n }\n}\nswitch (x) { case f(): {\n} }", "");
}

#[test]
fn python() {
    check("a.py", "def a(\n x,\n):\n '''\nx\n'''\n# c\n def b(): pass\n y = \\\n1\n\nafter = 1", "a:1-10 b:8-8");
    check("a.py", "if x:\n async def a[T]():\n  pass\nelse:\n pass", "a:2-3");
}

#[test]
fn rust() {
    check("a.rs", "fn a(x: &'static str) -> [u8; 2] {\n r#\"}\"#\n}\ntrait T { fn b(); }\ntype F = fn(u8);", "a:1-3");
    check("a.rs", "fn a<F: Fn() -> u8>(f: F) -> impl I<Item = u8>\nwhere\n F: Send,\n{\n}", "a:1-5");
}

#[test]
fn go() {
    check(
        "a.go",
        "func (s *S[T]) A(c <-chan int) interface{} {\n f := func(x int) T {\n }\n}\nfunc b()\nvar c = T{\n}",
        "A:1-4",
    );
    check("a.go", "func A[T any](\n x T,\n) (<-chan T, error) {\n}\nfunc B() <-chan int {\n}", "A:1-4 B:5-6");
}

#[test]
fn java() {
    let text = "class A {\n @B(1)\n A() {\n }\n <T> List<T> b()\n throws X, Y {\n  new C() {\n   void c() {}\n  };\n  try (x) {}\n }\n}";
    check("a.java", text, "A:3-4 b:5-11 c:8-8");
    check("a.java", "record R(int x) {\n}\nenum E { ON(1) {\n}; abstract void a(); }", "");
}

#[test]
fn kotlin_and_scala() {
    check("a.kt", "fun <T> List<T>?.a(): Int {\n}\nfun b() = when (x) {\n}\nfun c()\nclass D {\n}", "a:1-2 b:3-4");
    check(
        "a.kt",
        "class A constructor() {\n constructor(x: Int) : this() {\n }\n fun `it works`() {}\n}",
        "constructor:2-3 it works:4-4",
    );
    check("a.scala", "def a[T <: U](x: T): Int =\n  val y = 1\n  y\ndef b: Int\ndef c = {\n}", "a:1-3 c:5-6");
}

#[test]
fn c() {
    check("a.c", "static int\na(void)\n{\n each(x) {\n }\n}\nint b(void);\nint c(x, y) int x, y; {\n}", "a:2-6 c:8-9");
    check(
        "a.c",
        "#define B() {\nvoid a() {\n#if X\n if (x) {\n#else\n if (y) {\n#endif\n }\n}\n#if 0\nvoid b() {}\n#endif",
        "a:2-9",
    );
}

#[test]
fn cpp_and_objective_c() {
    check(
        "a.cpp",
        "A<T>::A(int x) : b{x}, c(x) {\n}\nA::~A() noexcept(true) {}\nbool operator==(A a) const {}",
        "A:1-2 ~A:3-3 operator==:4-4",
    );
    check(
        "a.hpp",
        "API(1)\nnamespace n {\nstruct ALIGN(8) S {\n auto a() -> B<C> {\n }\n void operator()(int) {}\n};\n}",
        "a:4-5 operator():6-6",
    );
    check("a.m", "- (void)a:(int)x b:(int)y {\n}\n- (void)c;\nint d() {}", "a:1-2 d:4-4");
}

#[test]
fn csharp_and_dart() {
    check(
        "a.cs",
        "class A(int x) {\n A() : base(1) {\n }\n T? B<T>() where T : class, new() {\n  using (x) {}\n }\n int C() =>\n  1;\n}",
        "A:2-3 B:4-6 C:7-8",
    );
    check("a.dart", "Future<void> a() async {\n}\nint b() =>\n 1;", "a:1-2 b:3-4");
}

#[test]
fn ruby_and_elixir() {
    check(
        "a.rb",
        "def self.a?(x)\n  y = <<A\ntext\nA\nrescue E\n  z\nend\ndef ==(o) = true\ndef b; end",
        "a?:1-6 ==:8-8 b:9-9",
    );
    check("a.ex", "defmodule A do\n  defp a(x) do\n    x\n  end\n  def b, do: 1\nend", "a:2-3 b:5-5");
}

#[test]
fn php() {
    check(
        "a.php",
        "<?php\nfunction &a(): ?int\n{ ?>\n}\n<?php }\nabstract function b();\n$c = function () use ($d) {};",
        "a:2-5",
    );
}

#[test]
fn swift() {
    check(
        "a.swift",
        "protocol P {\n func a()\n var b: Int { get }\n}\ninit?(x: Int) {\n self.init() {}\n}",
        "init:5-7",
    );
    check("a.swift", "func a<T>(x: T) async throws\n -> [T] where T: P {\n}\nstatic func < (a: A) {}", "a:1-3 <:4-4");
}

#[test]
fn rarer_shapes_from_real_code() {
    check("a.js", "class A {\n *[Symbol.iterator]() {\n }\n}", "[Symbol.iterator]:2-3");
    check("a.cpp", "namespace std VISIBLE(default) {\nvoid a() try {\n} catch (...) {\n}\n}", "a:2-4");
    check("a.java", "int await() {\n class B {\n  B() {}\n }\n}\nC requires(D d) {}", "await:1-5 B:3-3 requires:6-6");
    check("a.kt", "fun <T> (() -> T).a() = 1\nval b = fun(x: Int) {}", "a:1-1");
    check("a.h", "class A : public BASE(B) {\n};", "");
    check("a.rb", "if x\n  def a; end\nelse\n  b\nend", "a:2-2");
    check("a.swift", "func ~> <T>(a: T) {}", "~>:1-1");
}

#[test]
fn script_blocks() {
    check("a.vue", "<p>f() {</p>\n<script>\nfunction a() {\n}\n</script>\n<style>a { b:not(c) {} }</style>", "a:3-4");
}
