package io.ttcensus.agent.http;

import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.channel.socket.ChannelInputShutdownEvent;
import io.netty.handler.codec.TooLongFrameException;
import io.netty.handler.codec.http.DefaultFullHttpResponse;
import io.netty.handler.codec.http.FullHttpResponse;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpUtil;
import io.netty.handler.codec.http.HttpVersion;
import io.netty.handler.codec.http.QueryStringDecoder;
import io.ttcensus.agent.http.security.AccessControl;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Answers one client's requests in order, holding one answer at a time. */
@SuppressWarnings("FutureReturnValueIgnored")
final class Connection extends SimpleChannelInboundHandler<Object> {
    private static final Logger LOG = LoggerFactory.getLogger(Connection.class);
    private static final int MOST_WAITING = 16;

    private final Map<String, Page> pages;
    private final AccessControl access;
    private final Executor pageMaker;
    private final Duration mostWait;
    private final Unsent unsent;
    private final Deque<HttpRequest> waiting = new ArrayDeque<>();
    private Future<?> deadline = CompletableFuture.completedFuture(true);
    private boolean clientIsDone;

    /** A client has {@code mostWait} to send its next request and take the whole answer. */
    Connection(Map<String, Page> pages, AccessControl access, Executor pageMaker, Duration mostWait, Unsent unsent) {
        this.pages = pages;
        this.access = access;
        this.pageMaker = pageMaker;
        this.mostWait = mostWait;
        this.unsent = unsent;
    }

    @Override
    public void channelActive(ChannelHandlerContext context) {
        restartDeadline(context);
    }

    @Override
    public void channelInactive(ChannelHandlerContext context) {
        deadline.cancel(false);
    }

    @Override
    protected void channelRead0(ChannelHandlerContext context, Object message) {
        if (message instanceof HttpRequest request) {
            waiting.add(request);
            if (waiting.size() > MOST_WAITING) {
                context.close();
            } else if (waiting.size() == 1) {
                answerFirst(context);
            }
        }
    }

    @Override
    public void userEventTriggered(ChannelHandlerContext context, Object event) {
        clientIsDone |= event instanceof ChannelInputShutdownEvent;
        if (clientIsDone && waiting.isEmpty()) {
            context.close();
        }
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
        LOG.debug("closing a connection", cause);
        context.close();
    }

    private void answerFirst(ChannelHandlerContext context) {
        HttpRequest request = waiting.getFirst();
        restartDeadline(context);
        access.admits(request.headers().get(HttpHeaderNames.AUTHORIZATION, ""))
                .exceptionally(_ -> false)
                .thenAcceptAsync(
                        admitted -> {
                            if (context.channel().isActive()) {
                                FullHttpResponse response = respond(request, admitted);
                                unsent.hold(
                                        context.channel(), response.content().readableBytes());
                                context.writeAndFlush(response)
                                        .addListener(written -> answered(context, written.isSuccess()));
                            }
                        },
                        pageMaker)
                .exceptionally(failure -> {
                    exceptionCaught(context, failure);
                    return null;
                });
    }

    private void answered(ChannelHandlerContext context, boolean written) {
        unsent.release(context.channel());
        waiting.removeFirst();
        if (!written || (clientIsDone && waiting.isEmpty())) {
            context.close();
        } else if (!waiting.isEmpty()) {
            answerFirst(context);
        }
    }

    private void restartDeadline(ChannelHandlerContext context) {
        deadline.cancel(false);
        deadline = context.executor().schedule(() -> context.close(), mostWait.toNanos(), TimeUnit.NANOSECONDS);
    }

    private FullHttpResponse respond(HttpRequest request, boolean admitted) {
        boolean challenged = !admitted && request.decoderResult().isSuccess();
        Page.Reply reply = challenged ? Page.Reply.text(401, "a user and a password are needed") : reply(request);
        FullHttpResponse response = new DefaultFullHttpResponse(
                HttpVersion.HTTP_1_1, HttpResponseStatus.valueOf(reply.status()), Unpooled.wrappedBuffer(reply.body()));
        response.headers()
                .set(HttpHeaderNames.CONTENT_TYPE, reply.contentType())
                .set(HttpHeaderNames.CONTENT_LENGTH, reply.body().length)
                .set(HttpHeaderNames.CACHE_CONTROL, "no-store")
                .set(HttpHeaderNames.ALLOW, "GET, HEAD")
                .set("x-content-type-options", "nosniff");
        access.headers().forEach(response.headers()::set);
        if (challenged) {
            response.headers().set(HttpHeaderNames.WWW_AUTHENTICATE, "Basic realm=\"ttcensus\", charset=\"UTF-8\"");
        }
        HttpUtil.setKeepAlive(response, request.decoderResult().isSuccess() && isRead(request));
        return response;
    }

    private static boolean isRead(HttpRequest request) {
        return request.method().equals(HttpMethod.GET) || request.method().equals(HttpMethod.HEAD);
    }

    private Page.Reply reply(HttpRequest request) {
        if (request.decoderResult().isFailure()) {
            return request.decoderResult().cause() instanceof TooLongFrameException
                    ? Page.Reply.text(431, "the request's line or headers are too long")
                    : Page.Reply.text(400, "this is not an HTTP request");
        }
        if (!isRead(request)) {
            return Page.Reply.text(405, "only GET and HEAD are served");
        }
        Page page = pages.get(request.uri().split("\\?", 2)[0]);
        if (page == null) {
            return Page.Reply.text(404, "no such page: try " + String.join(", ", new TreeSet<>(pages.keySet())));
        }
        Map<String, List<String>> query;
        try {
            query = new QueryStringDecoder(request.uri()).parameters();
        } catch (IllegalArgumentException e) {
            return Page.Reply.text(400, "the query has a % that is no escape");
        }
        try {
            return page.get(
                    new Page.Request(String.join(",", request.headers().getAll(HttpHeaderNames.ACCEPT)), query));
        } catch (RuntimeException e) {
            LOG.error("a page failed", e);
            return Page.Reply.text(500, "the page failed; the agent's log has the cause");
        }
    }
}
