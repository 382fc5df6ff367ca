package io.ttcensus.agent.http;

import io.netty.bootstrap.ServerBootstrap;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.ChannelOption;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.nio.NioIoHandler;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.handler.codec.compression.StandardCompressionOptions;
import io.netty.handler.codec.http.HttpContentCompressor;
import io.netty.handler.codec.http.HttpDecoderConfig;
import io.netty.handler.codec.http.HttpServerCodec;
import io.netty.handler.codec.http.HttpServerKeepAliveHandler;
import io.netty.util.concurrent.DefaultThreadFactory;
import io.ttcensus.agent.http.security.AccessControl;
import io.ttcensus.agent.io.BadInputException;
import io.ttcensus.agent.io.ListenAddress;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;

/** Serves a few pages, with keep-alive and gzip, on one thread for the sockets and one for the pages. */
public final class HttpServer implements AutoCloseable {
    private static final int MOST_CONNECTIONS = 512;
    private static final int MOST_LINE_BYTES = 4096;
    private static final int MOST_HEADER_BYTES = 16_384;
    /** Longer than Prometheus's default scrape interval, so that its connection is kept. */
    private static final Duration MOST_WAIT = Duration.ofSeconds(90);

    private static final int LEAST_GZIP_BYTES = 256;
    /** Left to itself, the kernel would hold megabytes for each client that does not read. */
    private static final int SEND_BUFFER_BYTES = 128 << 10;

    private final EventLoopGroup sockets =
            new MultiThreadIoEventLoopGroup(1, new DefaultThreadFactory("http", true), NioIoHandler.newFactory());
    /** Once it is shut down, requests are dropped. Each connection has at most one waiting here. */
    private final ExecutorService pageMaker = new ThreadPoolExecutor(
            1,
            1,
            0,
            TimeUnit.SECONDS,
            new LinkedBlockingQueue<>(),
            Thread.ofPlatform().name("pages").daemon().factory(),
            new ThreadPoolExecutor.DiscardPolicy());

    private final AtomicInteger connections = new AtomicInteger();
    private final Unsent unsent = new Unsent();
    private final AccessControl access;
    private final ListenAddress address;

    public HttpServer(ListenAddress wanted, AccessControl access, Map<String, Page> pages) {
        this.access = access;
        ServerBootstrap bootstrap = new ServerBootstrap()
                .group(sockets)
                .channel(NioServerSocketChannel.class)
                .option(ChannelOption.SO_REUSEADDR, true)
                .childOption(ChannelOption.ALLOW_HALF_CLOSURE, true)
                .childOption(ChannelOption.SO_SNDBUF, SEND_BUFFER_BYTES)
                .childHandler(new ChannelInitializer<>() {
                    @Override
                    protected void initChannel(Channel channel) {
                        accept(channel, pages);
                    }
                });
        try {
            ChannelFuture bound = bootstrap.bind(wanted.resolve()).awaitUninterruptibly();
            if (!bound.isSuccess()) {
                throw new IOException(bound.cause().getMessage(), bound.cause());
            }
            address = new ListenAddress(
                    wanted.host(), ((InetSocketAddress) bound.channel().localAddress()).getPort());
        } catch (IOException e) {
            close();
            throw BadInputException.cannot(
                    "listen on " + wanted, e, "free that port, or choose another address with --listen");
        }
    }

    public String url() {
        return access.tls().isPresent() ? address.url().replaceFirst("http", "https") : address.url();
    }

    /** With the port that was really bound. */
    public ListenAddress address() {
        return address;
    }

    @SuppressWarnings("FutureReturnValueIgnored")
    private void accept(Channel channel, Map<String, Page> pages) {
        channel.closeFuture().addListener(_ -> connections.decrementAndGet());
        if (connections.incrementAndGet() > MOST_CONNECTIONS) {
            channel.close();
            return;
        }
        access.tls().ifPresent(tls -> channel.pipeline().addLast(tls.newHandler(channel.alloc())));
        channel.pipeline()
                .addLast(
                        new HttpServerCodec(new HttpDecoderConfig()
                                .setMaxInitialLineLength(MOST_LINE_BYTES)
                                .setMaxHeaderSize(MOST_HEADER_BYTES)),
                        new HttpServerKeepAliveHandler(),
                        new HttpContentCompressor(LEAST_GZIP_BYTES, StandardCompressionOptions.gzip(1, 15, 8)),
                        new Connection(pages, access, pageMaker, MOST_WAIT, unsent));
    }

    /** The pages stop first, since Netty logs an error for an answer that is written after it has shut down. */
    @Override
    public void close() {
        pageMaker.shutdownNow();
        try {
            pageMaker.awaitTermination(2, TimeUnit.SECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        sockets.shutdownGracefully(0, 1, TimeUnit.SECONDS).awaitUninterruptibly(2, TimeUnit.SECONDS);
    }
}
