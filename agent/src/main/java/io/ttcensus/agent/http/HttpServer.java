package io.ttcensus.agent.http;

import io.netty.bootstrap.ServerBootstrap;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.ChannelOption;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.WriteBufferWaterMark;
import io.netty.channel.nio.NioIoHandler;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.handler.codec.http.HttpDecoderConfig;
import io.netty.handler.codec.http.HttpServerCodec;
import io.netty.handler.codec.http.HttpServerKeepAliveHandler;
import io.netty.handler.stream.ChunkedWriteHandler;
import io.netty.handler.timeout.IdleStateHandler;
import io.netty.util.concurrent.DefaultThreadFactory;
import io.ttcensus.agent.http.security.AccessControl;
import io.ttcensus.agent.io.BadInputException;
import io.ttcensus.agent.io.ListenAddress;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/** Serves a few pages, with keep-alive and gzip, on one thread for the sockets and one for each page. */
public final class HttpServer implements AutoCloseable {

    private static final int MAX_LINE_BYTES = 4096;
    private static final int MAX_HEADER_BYTES = 16_384;
    /** By default the kernel would buffer megabytes for each client that does not read. */
    private static final int SEND_BUFFER_BYTES = 128 << 10;

    private final EventLoopGroup sockets =
            new MultiThreadIoEventLoopGroup(1, new DefaultThreadFactory("http", true), NioIoHandler.newFactory());

    private final Connections connections = new Connections();
    private final Pages pages;
    private final AccessControl access;
    private final String url;

    public HttpServer(ListenAddress wanted, AccessControl access, Map<String, Page> pages) {
        this.access = access;
        this.pages = new Pages(pages, access);
        ServerBootstrap bootstrap = new ServerBootstrap()
                .group(sockets)
                .channel(NioServerSocketChannel.class)
                .option(ChannelOption.SO_REUSEADDR, true)
                .childOption(ChannelOption.ALLOW_HALF_CLOSURE, true)
                .childOption(ChannelOption.SO_SNDBUF, SEND_BUFFER_BYTES)
                // One chunk at a time is buffered for a client.
                .childOption(
                        ChannelOption.WRITE_BUFFER_WATER_MARK,
                        new WriteBufferWaterMark(Answer.CHUNK_BYTES, Answer.CHUNK_BYTES))
                .childHandler(new ChannelInitializer<>() {
                    @Override
                    protected void initChannel(Channel channel) {
                        accept(channel);
                    }
                });
        try {
            ChannelFuture bound = bootstrap.bind(wanted.resolve()).awaitUninterruptibly();
            if (!bound.isSuccess()) {
                throw new IOException(bound.cause().getMessage(), bound.cause());
            }
            int port = ((InetSocketAddress) bound.channel().localAddress()).getPort();
            url = new ListenAddress(wanted.host(), port).url();
        } catch (IOException e) {
            close();
            throw BadInputException.cannot(
                    "listen on " + wanted, e, "free that port, or choose another address with --listen");
        }
    }

    /** It has the port that was actually bound. */
    public String url() {
        return access.tls().isPresent() ? url.replaceFirst("http", "https") : url;
    }

    private void accept(Channel channel) {
        access.tls().ifPresent(tls -> channel.pipeline().addLast(tls.newHandler(channel.alloc())));
        channel.pipeline()
                .addLast(
                        new HttpServerCodec(new HttpDecoderConfig()
                                .setMaxInitialLineLength(MAX_LINE_BYTES)
                                .setMaxHeaderSize(MAX_HEADER_BYTES)),
                        new HttpServerKeepAliveHandler(),
                        // After the codec, so that sending a header byte by byte does not count as activity.
                        new IdleStateHandler(0, 0, Connection.IDLE_SECONDS),
                        new ChunkedWriteHandler(),
                        new Connection(channel, pages, access, connections));
    }

    /** The pages stop first, since Netty logs an error for a response that is written after it has shut down. */
    @Override
    public void close() {
        pages.close();
        sockets.shutdownGracefully(0, 1, TimeUnit.SECONDS).awaitUninterruptibly(2, TimeUnit.SECONDS);
    }
}
