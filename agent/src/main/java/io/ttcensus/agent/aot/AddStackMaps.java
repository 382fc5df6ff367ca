package io.ttcensus.agent.aot;

import java.io.IOException;
import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassFileVersion;
import java.lang.classfile.ClassHierarchyResolver;
import java.lang.classfile.ClassModel;
import java.lang.classfile.ClassTransform;
import java.lang.classfile.CodeTransform;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/**
 * Raises the Java 5 classes of a jar to Java 8's format, in place. Their code stays the same. JDK 25's AOT cache leaves
 * out a class without stack maps, and every class that implements it.
 */
final class AddStackMaps {
    private AddStackMaps() {}

    public static void main(String[] arguments) throws IOException {
        Path jar = Path.of(arguments[0]);
        try (FileSystem entries = FileSystems.newFileSystem(jar);
                URLClassLoader loader =
                        new URLClassLoader(new URL[] {jar.toUri().toURL()});
                Stream<Path> files = Files.walk(entries.getPath("/"))) {
            ClassFile format = ClassFile.of(ClassFile.ClassHierarchyResolverOption.of(
                    ClassHierarchyResolver.defaultResolver().orElse(ClassHierarchyResolver.ofResourceParsing(loader))));
            for (Path file :
                    files.filter(each -> each.toString().endsWith(".class")).toList()) {
                ClassModel old = format.parse(file);
                if (old.majorVersion() < ClassFile.JAVA_6_VERSION) {
                    Files.write(file, raise(format, old));
                }
            }
        }
    }

    private static byte[] raise(ClassFile format, ClassModel old) {
        return format.build(old.thisClass().asSymbol(), raised -> {
            // First, since it decides whether a method gets stack maps.
            raised.withVersion(ClassFile.JAVA_8_VERSION, 0);
            ClassTransform allButVersion = ClassTransform.dropping(element -> element instanceof ClassFileVersion);
            raised.transform(
                    old, allButVersion.andThen(ClassTransform.transformingMethodBodies(CodeTransform.ACCEPT_ALL)));
        });
    }
}
