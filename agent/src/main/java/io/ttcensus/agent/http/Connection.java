package io.ttcensus.agent.http;

import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelProgressiveFuture;
import io.netty.channel.ChannelProgressiveFutureListener;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.channel.socket.ChannelInputShutdownEvent;
import io.netty.handler.codec.DecoderException;
import io.netty.handler.codec.http.DefaultHttpResponse;
import io.netty.handler.codec.http.HttpChunkedInput;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaderValues;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpResponse;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpUtil;
import io.netty.handler.codec.http.HttpVersion;
import io.netty.handler.stream.ChunkedStream;
import io.netty.handler.timeout.IdleStateEvent;
import io.ttcensus.agent.http.security.AccessControl;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayDeque;
import java.util.Deque;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Answers one client's requests in order, holding one response at a time. It runs on the event loop. */
@SuppressWarnings("FutureReturnValueIgnored")
final class Connection extends SimpleChannelInboundHandler<Object> implements ChannelProgressiveFutureListener {
    /** Longer than Prometheus's default scrape interval, so that a scraper keeps its connection. */
    static final int IDLE_SECONDS = 90;

    private static final Logger LOG = LoggerFactory.getLogger(Connection.class);
    private static final int MAX_PIPELINED = 16;

    private final Channel channel;
    private final String client;
    private final Pages pages;
    private final AccessControl access;
    private final Connections all;
    private final Deque<HttpRequest> waiting = new ArrayDeque<>();
    private boolean inputClosed;
    private boolean closed;

    /** A long period of the history can take minutes, and its client is not at fault. */
    private boolean isBuilding;

    private long heldBytes;
    private long length;
    private long sent;

    Connection(Channel channel, Pages pages, AccessControl access, Connections all) {
        this.channel = channel;
        this.pages = pages;
        this.access = access;
        this.all = all;
        client = String.valueOf(channel.remoteAddress()).replaceFirst("^/", "");
    }

    boolean isIdle() {
        return waiting.isEmpty();
    }

    /** The memory of the response that is being sent. A response of one chunk counts as 0. */
    long heldBytes() {
        return heldBytes;
    }

    /** Closes the connection, and logs {@code reason} if the client loses a response. */
    void drop(String reason) {
        if (!closed && !isIdle()) {
            LOG.warn("{}, since {}", describeLoss(), reason);
        }
        close();
    }

    @Override
    public void channelActive(ChannelHandlerContext context) {
        all.add(this);
    }

    @Override
    public void channelInactive(ChannelHandlerContext context) {
        clientLeft();
    }

    @Override
    protected void channelRead0(ChannelHandlerContext context, Object message) {
        if (message instanceof HttpRequest request && !closed) {
            all.markActive(this);
            waiting.add(request);
            if (waiting.size() > MAX_PIPELINED) {
                drop("the client pipelined over " + MAX_PIPELINED + " requests");
            } else if (waiting.size() == 1) {
                answerNext();
            }
        }
    }

    @Override
    public void userEventTriggered(ChannelHandlerContext context, Object event) {
        inputClosed |= event instanceof ChannelInputShutdownEvent;
        if (event instanceof IdleStateEvent && !isBuilding) {
            drop("the connection was idle for " + IDLE_SECONDS + " s");
        } else if (inputClosed && isIdle()) {
            close();
        }
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
        fail(cause);
    }

    @Override
    public void operationProgressed(ChannelProgressiveFuture response, long progress, long total) {
        sent = progress;
        all.markActive(this);
    }

    @Override
    public void operationComplete(ChannelProgressiveFuture response) {
        if (!response.isSuccess()) {
            fail(response.cause());
            return;
        }
        sent = 0;
        heldBytes = 0;
        waiting.removeFirst();
        if (!isIdle()) {
            answerNext();
        } else if (inputClosed) {
            close();
        }
    }

    private void answerNext() {
        isBuilding = true;
        pages.answer(waiting.getFirst(), channel::isActive)
                .thenAcceptAsync(this::send, channel.eventLoop())
                .exceptionallyAsync(
                        failure -> {
                            fail(failure);
                            return null;
                        },
                        channel.eventLoop());
    }

    private void send(Answer answer) {
        isBuilding = false;
        if (closed) {
            return;
        }
        HttpRequest request = waiting.getFirst();
        boolean gzip = Pages.acceptsGzip(request);
        length = gzip ? answer.gzipped.length : answer.plainLength;
        HttpResponse head = new DefaultHttpResponse(HttpVersion.HTTP_1_1, HttpResponseStatus.valueOf(answer.status));
        head.headers()
                .set(HttpHeaderNames.CONTENT_TYPE, answer.contentType)
                .set(HttpHeaderNames.CONTENT_LENGTH, length)
                .set(HttpHeaderNames.CACHE_CONTROL, "no-store")
                .set(HttpHeaderNames.ALLOW, "GET, HEAD")
                .set("x-content-type-options", "nosniff");
        access.headers().forEach(head.headers()::set);
        if (gzip) {
            head.headers().set(HttpHeaderNames.CONTENT_ENCODING, HttpHeaderValues.GZIP);
        }
        if (head.status().equals(HttpResponseStatus.UNAUTHORIZED)) {
            head.headers().set(HttpHeaderNames.WWW_AUTHENTICATE, "Basic realm=\"ttcensus\", charset=\"UTF-8\"");
        }
        HttpUtil.setKeepAlive(head, Pages.isSupported(request));
        all.markActive(this);
        // A small response, such as a health check's, never closes another connection.
        if (answer.gzipped.length > Answer.CHUNK_BYTES) {
            all.ensureCapacity(answer.gzipped.length);
            heldBytes = answer.gzipped.length;
        }
        InputStream body = request.method().equals(HttpMethod.HEAD) ? InputStream.nullInputStream() : answer.open(gzip);
        channel.write(head);
        channel.writeAndFlush(
                new HttpChunkedInput(new ChunkedStream(body, Answer.CHUNK_BYTES)),
                channel.newProgressivePromise().addListener(this));
    }

    /** If the status line has been sent already, the client sees from Content-Length that the body is incomplete. */
    private void fail(Throwable cause) {
        if (cause instanceof IOException
                || (cause instanceof DecoderException && !(cause.getCause() instanceof Error))) {
            LOG.debug("the connection of {} broke", client, cause);
            clientLeft();
            return;
        }
        try {
            LOG.error(isIdle() ? "the connection of " + client + " failed" : describeLoss(), cause);
        } finally {
            close();
        }
    }

    private void clientLeft() {
        if (sent > 0 && sent < length && !channel.eventLoop().isShuttingDown()) {
            drop("the client disconnected, as Prometheus does at its scrape_timeout");
        }
        close();
    }

    private String describeLoss() {
        return "the response to " + client + " for " + Pages.pathOf(waiting.getFirst()) + " was cut off "
                + (sent == 0 ? "at its start" : "after " + sent + " of " + length + " bytes");
    }

    private void close() {
        closed = true;
        all.remove(this);
        channel.close();
    }
}
