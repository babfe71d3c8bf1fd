package dev.tine.functions.deployment.internal;

import java.util.Arrays;
import java.util.HashSet;
import java.util.Set;
import java.util.TreeSet;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.Handle;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.commons.ClassRemapper;
import org.objectweb.asm.commons.Remapper;

/**
 * The types that the bytecode of one class names.
 *
 * @param all every one, wherever it stands
 * @param passed class literals, and the types that its lambdas take and return
 * @param called the methods that it calls or refers to
 */
record Mentions(Set<String> all, Set<String> passed, Set<Call> called) {
  /** A method, by its class and its name. */
  record Call(String owner, String name) {}

  static Mentions of(byte[] bytecode) {
    Mentions mentions = new Mentions(new TreeSet<>(), new TreeSet<>(), new HashSet<>());
    Remapper noteEveryName =
        new Remapper(Opcodes.ASM9) {
          @Override
          public String map(String internalName) {
            mentions.all.add(Type.getObjectType(internalName).getClassName());
            return internalName;
          }
        };
    ClassVisitor methods =
        new ClassVisitor(Opcodes.ASM9) {
          @Override
          public MethodVisitor visitMethod(
              int access, String name, String descriptor, String signature, String[] exceptions) {
            return new Instructions(mentions);
          }
        };
    new ClassReader(bytecode).accept(new ClassRemapper(methods, noteEveryName), 0);
    return mentions;
  }

  private static final class Instructions extends MethodVisitor {
    private final Mentions mentions;

    Instructions(Mentions mentions) {
      super(Opcodes.ASM9);
      this.mentions = mentions;
    }

    @Override
    public void visitLdcInsn(Object constant) {
      if (constant instanceof Type type) {
        pass(type);
      } else if (constant instanceof Handle method) {
        call(method.getOwner(), method.getName());
      }
    }

    @Override
    public void visitInvokeDynamicInsn(
        String name, String descriptor, Handle bootstrap, Object... constants) {
      Arrays.stream(constants).forEach(this::visitLdcInsn);
    }

    @Override
    public void visitMethodInsn(
        int opcode, String owner, String name, String descriptor, boolean isInterface) {
      call(owner, name);
    }

    private void call(String owner, String name) {
      if (!owner.startsWith("[")) {
        mentions.called.add(new Call(Type.getObjectType(owner).getClassName(), name));
      }
    }

    private void pass(Type type) {
      if (type.getSort() == Type.METHOD) {
        Arrays.stream(type.getArgumentTypes()).forEach(this::pass);
        pass(type.getReturnType());
      } else if (type.getSort() == Type.ARRAY) {
        mentions.passed.add(type.getDescriptor().replace('/', '.'));
      } else if (type.getSort() == Type.OBJECT) {
        mentions.passed.add(type.getClassName());
      }
    }
  }
}
