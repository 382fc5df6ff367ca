package io.ttcensus.agent.view.text;

import io.ttcensus.census.model.text.Names;
import java.io.StringWriter;
import java.util.stream.Collectors;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.parsers.ParserConfigurationException;
import javax.xml.transform.OutputKeys;
import javax.xml.transform.Transformer;
import javax.xml.transform.TransformerException;
import javax.xml.transform.TransformerFactory;
import javax.xml.transform.dom.DOMSource;
import javax.xml.transform.stream.StreamResult;
import org.w3c.dom.Document;
import org.w3c.dom.Element;
import org.w3c.dom.Node;

/** Builds an XML or HTML document, with all text escaped. */
public final class Markup {
    private final Document document;
    private final Node node;

    private Markup(Document document, Node node) {
        this.document = document;
        this.node = node;
    }

    public static Markup root(String tag, Object... attributes) {
        try {
            Document document = DocumentBuilderFactory.newDefaultInstance()
                    .newDocumentBuilder()
                    .newDocument();
            return new Markup(document, document).add(tag, attributes);
        } catch (ParserConfigurationException e) {
            throw new IllegalStateException(e);
        }
    }

    /** Returns the new child. Attributes are names and values in turn. */
    public Markup add(String tag, Object... attributes) {
        Element child = document.createElement(tag);
        for (int i = 0; i < attributes.length; i += 2) {
            child.setAttribute(attributes[i].toString(), legal(attributes[i + 1].toString()));
        }
        return new Markup(document, node.appendChild(child));
    }

    public void text(String text) {
        node.appendChild(document.createTextNode(text.lines().map(Markup::legal).collect(Collectors.joining("\n"))));
    }

    private static String legal(String text) {
        return Names.printable(text).replaceAll("[\\uFFFE\\uFFFF\\p{Cs}]", "?");
    }

    /** {@code method} is "xml" or "html". */
    public String write(String method) {
        try {
            Transformer writer = TransformerFactory.newDefaultInstance().newTransformer();
            writer.setOutputProperty(OutputKeys.METHOD, method);
            writer.setOutputProperty(OutputKeys.INDENT, "yes");
            StringWriter out = new StringWriter();
            writer.transform(new DOMSource(document), new StreamResult(out));
            return out.toString();
        } catch (TransformerException e) {
            throw new IllegalStateException(e);
        }
    }
}
