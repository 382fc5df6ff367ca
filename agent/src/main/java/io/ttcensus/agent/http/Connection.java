package io.ttcensus.agent.http;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.channel.socket.ChannelInputShutdownEvent;
import io.netty.handler.codec.DecoderException;
import io.netty.handler.codec.http.DefaultHttpContent;
import io.netty.handler.codec.http.DefaultHttpResponse;
import io.netty.handler.codec.http.DefaultLastHttpContent;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaderValues;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpResponse;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpUtil;
import io.netty.handler.codec.http.HttpVersion;
import io.ttcensus.agent.http.security.AccessControl;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Answers one client's requests in order, holding one answer at a time. It runs on the thread that serves the sockets. */
@SuppressWarnings("FutureReturnValueIgnored")
final class Connection extends SimpleChannelInboundHandler<Object> {
    private static final Logger LOG = LoggerFactory.getLogger(Connection.class);
    private static final int MOST_WAITING = 16;
    /** To send the next request, or take the whole answer. Prometheus's default scrape interval is shorter. */
    private static final Duration MOST_WAIT = Duration.ofSeconds(90);

    private final Channel channel;
    private final String client;
    private final Pages pages;
    private final AccessControl access;
    private final Connections all;
    private final Deque<HttpRequest> waiting = new ArrayDeque<>();
    private Future<?> deadline = CompletableFuture.completedFuture(true);
    private boolean clientIsDone;
    private boolean ended;

    private InputStream body = InputStream.nullInputStream();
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

    /** Closes it, and logs {@code why} if that costs the client an answer. */
    void drop(String why) {
        if (!ended && !isIdle()) {
            LOG.warn("{}, since {}", loss(), why);
        }
        end();
    }

    @Override
    public void channelActive(ChannelHandlerContext context) {
        all.add(this);
        restartDeadline();
    }

    @Override
    public void channelInactive(ChannelHandlerContext context) {
        clientLeft();
    }

    @Override
    protected void channelRead0(ChannelHandlerContext context, Object message) {
        if (message instanceof HttpRequest request && !ended) {
            all.moved(this);
            waiting.add(request);
            if (waiting.size() > MOST_WAITING) {
                drop("the client sent over " + MOST_WAITING + " requests ahead");
            } else if (waiting.size() == 1) {
                answerFirst();
            }
        }
    }

    @Override
    public void userEventTriggered(ChannelHandlerContext context, Object event) {
        clientIsDone |= event instanceof ChannelInputShutdownEvent;
        if (clientIsDone && isIdle()) {
            end();
        }
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
        fail(cause);
    }

    private void answerFirst() {
        restartDeadline();
        pages.answer(waiting.getFirst(), channel::isActive)
                .whenCompleteAsync(
                        (answer, failure) -> {
                            if (failure == null) {
                                guarded(() -> begin(answer));
                            } else {
                                fail(failure);
                            }
                        },
                        channel.eventLoop());
    }

    private void begin(Answer answer) throws IOException {
        HttpRequest request = waiting.getFirst();
        HttpResponse head = new DefaultHttpResponse(HttpVersion.HTTP_1_1, HttpResponseStatus.valueOf(answer.status));
        head.headers()
                .set(HttpHeaderNames.CONTENT_TYPE, answer.contentType)
                .set(HttpHeaderNames.CONTENT_LENGTH, answer.length)
                .set(HttpHeaderNames.CACHE_CONTROL, "no-store")
                .set(HttpHeaderNames.ALLOW, "GET, HEAD")
                .set("x-content-type-options", "nosniff");
        access.headers().forEach(head.headers()::set);
        if (answer.isGzipped) {
            head.headers().set(HttpHeaderNames.CONTENT_ENCODING, HttpHeaderValues.GZIP);
        }
        if (head.status().equals(HttpResponseStatus.UNAUTHORIZED)) {
            head.headers().set(HttpHeaderNames.WWW_AUTHENTICATE, "Basic realm=\"ttcensus\", charset=\"UTF-8\"");
        }
        HttpUtil.setKeepAlive(head, Pages.isSound(request));
        all.moved(this);
        all.hold(this, answer.heldBytes);
        body = answer.open();
        length = request.method().equals(HttpMethod.HEAD) ? 0 : answer.length;
        channel.write(head);
        sendPiece();
    }

    /** Each piece is a task of its own, so that other clients have their turns in between. */
    private void sendPiece() throws IOException {
        int bytes = (int) Math.min(Answer.PIECE_BYTES, length - sent);
        ByteBuf piece = Unpooled.wrappedBuffer(body.readNBytes(bytes));
        boolean isLast = sent + bytes == length;
        // First in line, before the listener with which Netty closes a connection that is not kept alive.
        channel.writeAndFlush(
                isLast ? new DefaultLastHttpContent(piece) : new DefaultHttpContent(piece),
                channel.newPromise().addListener(written -> {
                    if (!written.isSuccess()) {
                        fail(written.cause());
                    } else if (isLast) {
                        guarded(this::finish);
                    } else {
                        sent += bytes;
                        all.moved(this);
                        channel.eventLoop().execute(() -> guarded(this::sendPiece));
                    }
                }));
    }

    private void finish() throws IOException {
        body.close();
        body = InputStream.nullInputStream();
        sent = 0;
        all.release(this);
        waiting.removeFirst();
        if (!isIdle()) {
            answerFirst();
        } else if (clientIsDone) {
            end();
        }
    }

    private interface Step {
        void run() throws IOException;
    }

    @SuppressWarnings("checkstyle:IllegalCatch")
    private void guarded(Step step) {
        try {
            if (!ended) {
                step.run();
            }
        } catch (Throwable e) {
            fail(e);
        }
    }

    /** The status may have gone out already. A client then knows by the length that the answer is not whole. */
    private void fail(Throwable cause) {
        if (cause instanceof IOException
                || (cause instanceof DecoderException && !(cause.getCause() instanceof Error))) {
            LOG.debug("the connection of {} broke", client, cause);
            clientLeft();
            return;
        }
        try {
            LOG.error(isIdle() ? "the connection of " + client + " failed" : loss(), cause);
        } finally {
            end();
        }
    }

    private void clientLeft() {
        if (sent > 0 && !channel.eventLoop().isShuttingDown()) {
            drop("the client left, as Prometheus does at its scrape_timeout");
        }
        end();
    }

    private String loss() {
        return "the answer to " + client + " for " + Pages.pathOf(waiting.getFirst()) + " was cut off "
                + (sent == 0 ? "at its start" : "after " + sent + " of " + length + " bytes");
    }

    private void end() {
        ended = true;
        deadline.cancel(false);
        all.remove(this);
        channel.close();
        try {
            body.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void restartDeadline() {
        deadline.cancel(false);
        deadline = channel.eventLoop()
                .schedule(
                        () -> drop("it took over " + MOST_WAIT.toSeconds() + " s"),
                        MOST_WAIT.toNanos(),
                        TimeUnit.NANOSECONDS);
    }
}
